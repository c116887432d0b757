#include "core/merge/automatic.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "core/rules/approvals.hpp"
#include "core/rules/path_patterns.hpp"

namespace mergebot {

bool meets_on_its_face(const AutoMerge& entry, const Pull& pull) {
  return (!entry.label || includes_ignoring_case(pull.labels, *entry.label)) &&
         (!entry.title || RE2::PartialMatch(pull.title, RE2(*entry.title, RE2::Quiet)));
}

bool meets_by_files(const AutoMerge& entry, const Strings& files) {
  return entry.paths.empty() || PathPatterns(entry.paths).covers_all(files);
}

std::optional<Blocker> withdrawal(const AutoTrigger& trigger, const PullFacts& facts, const Strings& files,
                                  const MergeSettings& settings) {
  const auto holds = [&](const AutoMerge& entry) {
    return equals_ignoring_case(entry.label.value_or(""), trigger.label) && meets_on_its_face(entry, facts.pull) &&
           meets_by_files(entry, files) &&
           (entry.author.empty() || is_named_in(entry.author, facts.people, facts.pull.author));
  };
  const auto added =
      trigger.label.empty() ? std::nullopt : last_event(facts.timeline, PullEventKind::labeled, trigger.label);
  if (std::ranges::any_of(settings.automatic, holds) && (!added || equals_ignoring_case(added->actor, trigger.giver)))
    return std::nullopt;
  return Blocker{BlockerKind::withdrawn, "This PR no longer meets the entry of `merge.auto` that started its merge.",
                 "Comment `@bot merge` to land it all the same."};
}

bool wants_auto_merge(const std::optional<Merge>& latest, const Pull& pull, std::optional<Instant> reverted_at,
                      std::optional<Instant> labelled_at) {
  if (!pull.open || (reverted_at && labelled_at <= reverted_at)) return false;
  if (!latest) return true;
  if (latest->phase == Phase::merged) return false;  // once reopened, it takes a command
  if (latest->pulls.back() != PinnedPull{pull.number, pull.head, pull.base}) return latest->phase != Phase::landing;
  if (latest->active()) return false;
  const bool settled =
      latest->phase == Phase::failed ? latest->options.automatic.has_value() : !latest->cancelled_by.empty();
  return !settled || labelled_at > latest->requested_at;
}

}  // namespace mergebot
