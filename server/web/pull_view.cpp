#include "server/web/pull_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>

#include "base/markdown.hpp"
#include "core/merge/patience.hpp"
#include "engine/features/trunk/view.hpp"
#include "server/web/wording.hpp"
#include "store/activity.hpp"
#include "store/ci.hpp"
#include "store/ci_summaries.hpp"
#include "store/landings.hpp"
#include "store/merges.hpp"

namespace mergebot::server::web {
namespace {

constexpr int longest_timeline = 100;
constexpr std::size_t most_names_in_a_headline = 10;

void read_place_in_queue(const RepoVisit& at, store::Db& db, PullPageView& view) {
  for (const auto& queue : engine::view_queues(db, at.repo.id)) {
    const auto entry = std::ranges::find(queue.entries, view.pull.number, &engine::QueueEntryView::pull);
    if (entry == queue.entries.end()) continue;
    view.queued = *entry;
    for (const auto& candidate : queue.candidates) {
      if (candidate.branch.empty() || std::ranges::count(candidate.pulls, view.pull.number) == 0) continue;
      if (!view.candidate || candidate.pulls.size() < view.candidate->pulls.size()) view.candidate = candidate;
    }
  }
  if (view.candidate)
    view.candidate_checks =
        fold_checks(store::ci_report(db, at.repo.id, view.candidate->commit), at.pages.backend.engine.known_login());
}

std::string job_broken_by(const RepoVisit& at, int pull) {
  const auto trunk =
      engine::view_trunk(at.pages.backend.store, at.repo.remote.name, 1, at.now).value_or(engine::TrunkView{});
  for (const auto& [breakage, counts] : trunk.breakages) {
    if (counts && breakage.has_culprit() && breakage.first_bad.pull == pull) return breakage.job();
  }
  return "";
}

const store::AuditEntry* newest_entry(const PullPageView& view, const Strings& actions) {
  const auto found =
      std::ranges::find_if(view.timeline, [&](const auto& entry) { return includes(actions, entry.action); });
  return found == view.timeline.end() ? nullptr : &*found;
}

Headline headline_of_landed(const PullPageView& view, const std::string& handle) {
  Headline headline{"Merged", "good", ""};
  const auto say = [&](const std::string& paragraph) { headline.text += paragraph + "\n\n"; };
  const auto* outside = newest_entry(view, {"landed_outside"});
  if (outside != nullptr || (view.merge->requester.empty() && view.landed_with == 0)) {
    headline = {"Merged without the bot", "wait", ""};
    say(fmt::format("{} merged it by hand, so the bot's gate did not judge it.",
                    outside == nullptr ? "Somebody" : markdown::code(outside->actor)));
  } else {
    const Merge& merge = *view.merge;
    if (const auto found = merge.approvers.find(view.pull.number); found != merge.approvers.end())
      say(fmt::format("Approved by {}.", markdown::code_list(found->second, most_names_in_a_headline)));
    if (!merge.tolerated.empty()) {
      headline.title = "Merged, with failures tolerated";
      say(fmt::format("Tolerated: {}.", markdown::code_list(merge.tolerated, most_names_in_a_headline)));
    }
    if (merge.options.mode == MergeMode::force || !merge.skipped.empty()) {
      headline.title = merge.options.mode == MergeMode::force ? "Merged by force" : "Merged, with failures ignored";
      headline.tone = "wait";
    }
    if (!merge.skipped.empty())
      say(fmt::format("Skipped: {}.", markdown::code_list(merge.skipped, most_names_in_a_headline)));
  }
  if (view.breaks.empty()) return headline;
  return {"Merged, and trunk is red since", "bad",
          fmt::format("{} began to fail with this PR. To revert it, comment {}\n\n{}", markdown::code(view.breaks),
                      markdown::code(revert_command(handle, view.breaks), 1000), headline.text)};
}

/// Nothing unless the PR's latest merge began and did not stay landed.
std::optional<Headline> headline_of_ended(const PullPageView& view) {
  const auto* entry =
      newest_entry(view, {"merge_started", "merge_refused", "merge_failed", "merge_cancelled", "reverted"});
  if (!view.merge || view.merge->active() || entry == nullptr) return std::nullopt;
  if (view.merge->phase == Phase::reverted) {
    const auto* revert = newest_entry(view, {"reverted"});
    return Headline{"Reverted", "bad",
                    fmt::format("{}\n\nIt must be mended and approved again before it can land again.",
                                markdown::code(revert == nullptr ? "" : revert->detail, 1000))};
  }
  if (entry->action == "merge_cancelled") return Headline{"Merge cancelled", "plain", entry->detail};
  if (entry->action != "merge_failed") return std::nullopt;
  return Headline{view.merge->queued_at ? "Taken out of the queue" : "Merge failed", "bad",
                  shorten(entry->detail, 4000)};
}

}  // namespace

std::optional<PullPageView> stored_pull_view(const RepoVisit& at, int number) {
  auto found = at.read([&](store::Db& db) -> std::optional<PullPageView> {
    const auto repo = at.repo.id;
    const auto pull = store::known_pull(db, repo, number);
    if (!pull) return std::nullopt;
    PullPageView view{*pull, store::pull_title(db, repo, number), store::merge_of(db, repo, number)};
    if (view.merge && view.merge->in_queue()) read_place_in_queue(at, db, view);
    if (const auto landing = store::latest_landing(db, repo, number); landing && landing->asked_on != number)
      view.landed_with = landing->asked_on;
    const auto summary = store::ci_summary(db, repo, number);
    if (pull->open && summary.signal_key.starts_with(pull->head)) view.lost_signal = summary.signal;
    view.timeline = store::audit_entries(db, repo, {.limit = longest_timeline, .pull = number});
    return view;
  });
  if (found && has_landed(*found)) found->breaks = job_broken_by(at, number);
  return found;
}

bool has_landed(const PullPageView& view) {
  if (view.merge && view.merge->phase == Phase::merged)
    return !view.pull.open || view.merge->pulls.back().head == view.pull.head;
  const auto* entry = newest_entry(view, {"landed_outside", "reverted"});
  return !view.pull.open && entry != nullptr && entry->action == "landed_outside";
}

bool is_stale(const PullPageView& view) {
  return view.remembered.verdict && !view.remembered.current && !view.refreshing;
}

Headline headline_of(const PullPageView& view, const std::string& handle) {
  const auto& verdict = view.remembered.verdict;
  const bool merging = view.merge && view.merge->active();
  if (has_landed(view)) return headline_of_landed(view, handle);
  if (merging && view.merge->phase == Phase::landing) return {"Landing", "info", "It is landing right now."};
  if (view.queued) return {fmt::format("Number {} in the queue", view.queued->position), "info", view.queued->held};
  const auto ended = headline_of_ended(view);
  if (ended && (view.pull.open || view.merge->phase == Phase::reverted)) return *ended;
  if (!view.pull.open) return {"Closed", "plain", "The bot is doing nothing with this PR."};

  const auto ask = fmt::format("Come back soon, sign in, or comment `@{} status`.", handle);
  if (!verdict && view.refreshing) return {"Checking", "plain", "The bot is reading this PR afresh."};
  if (!verdict) return {"No verdict yet", "plain", "The bot has not read this commit yet. " + ask};
  if (is_stale(view)) return {"No verdict just now", "plain", "This PR has changed since the bot last read it. " + ask};

  const std::string next = merging ? "It will land by itself."
                                   : fmt::format("No merge is under way: comment `@{} merge` to land it.", handle);
  if (verdict->readiness() == Readiness::ready) return {"Ready to merge", "good", next};
  if (verdict->readiness() == Readiness::waiting)
    return {merging ? "Waiting" : "Not ready yet", "wait", "Nothing blocks it so far. " + next};
  if (merging && may_go_on(view.merge->options, *verdict))
    return {"Waiting", "wait", "It will land by itself once this is settled."};
  return {"Blocked", "bad", "It cannot land until this is settled."};
}

}  // namespace mergebot::server::web
