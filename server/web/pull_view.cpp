#include "server/web/pull_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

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

/// The verdict on a stack is kept by its top PR, and names what belongs to a lower one as "NAME on #7".
void read_part_in_stack(store::Db& db, store::RepoId repo, int top, PullPageView& view) {
  view.landed_with = top;
  const auto above = store::merge_of(db, repo, top);
  if (!above || !view.merge || view.merge->phase != Phase::merged || above->requested_at != view.merge->requested_at)
    return;
  const auto own_part = [ending = fmt::format(" on #{}", view.pull.number)](Strings names) {
    std::erase_if(names, [&](const std::string& name) { return !name.ends_with(ending); });
    for (auto& name : names) name.resize(name.size() - ending.size());
    return names;
  };
  view.merge->skipped = own_part(above->skipped);
  view.merge->tolerated = own_part(above->tolerated);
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
  const auto* landing = newest_entry(view, {"landed_outside", "reverted"});
  const auto* outside = landing != nullptr && landing->action == "landed_outside" ? landing : nullptr;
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

std::string how_it_is_tested(const PullPageView& view) {
  if (view.queued->state == "waiting") return "It waits for its turn to be tested.";
  Strings others;
  for (const int pull : view.candidate ? view.candidate->pulls : std::vector<int>()) {
    if (pull != view.pull.number) others.push_back(fmt::format("#{}", pull));
  }
  const char* how = has_failed_candidate(view)       ? "has failed"
                    : view.queued->state == "passed" ? "has passed"
                                                     : "is being tested";
  return fmt::format("It {} on top of {}{}.", how, markdown::code(view.merge->target),
                     others.empty() ? "" : ", with " + join(others, ", "));
}

Headline headline_of_queued(const PullPageView& view, const std::string& handle) {
  const auto& entry = *view.queued;
  const bool failed = has_failed_candidate(view);
  return {fmt::format("Number {} in the queue", entry.position), failed || !entry.held.empty() ? "wait" : "info",
          fmt::format("{}\n\n{} To take it out, comment `@{} cancel`.",
                      entry.held.empty() ? how_it_is_tested(view) : entry.held,
                      failed ? "The queue is finding out what is to blame." : "It will land by itself.", handle)};
}

Headline headline_of_reverted(const PullPageView& view, const std::string& handle) {
  const auto* revert = newest_entry(view, {"reverted"});
  const auto why = revert == nullptr ? std::string()
                                     : fmt::format("{} reverted it: {}\n\n", markdown::code(revert->actor),
                                                   markdown::code(reason_in(*revert), 1000));
  const auto next = view.pull.open ? fmt::format("Once it is mended and approved again, comment `@{} merge`.", handle)
                                   : "To land it again, mend it in an open pull request and have it approved again.";
  return {"Reverted", "bad", why + next};
}

/// Nothing unless the PR's latest merge began and did not land.
std::optional<Headline> headline_of_ended(const PullPageView& view, const std::string& handle) {
  const auto* entry = newest_entry(view, {"merge_started", "merge_refused", "merge_failed", "merge_cancelled"});
  if (!view.merge || view.merge->active() || entry == nullptr) return std::nullopt;
  if (entry->action == "merge_cancelled") return Headline{"Merge cancelled", "plain", entry->detail};
  if (entry->action != "merge_failed") return std::nullopt;
  // The blockers are listed right below, and need not be said twice.
  const auto& verdict = view.remembered.verdict;
  const bool still_so = verdict && !is_stale(view) && !verdict->blockers.empty() &&
                        contains(one_line(entry->detail), one_line(verdict->blockers.front().cause));
  return Headline{view.merge->queued_at ? "Taken out of the queue" : "Merge failed", "bad",
                  still_so ? fmt::format("Once this is settled, comment `@{} merge` again.", handle)
                           : shorten(with_short_commits(*entry).detail, 4000)};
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
      read_part_in_stack(db, repo, landing->asked_on, view);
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

bool has_failed_candidate(const PullPageView& view) {
  return view.candidate && view.candidate->result == queue::Result::failed;
}

bool is_stale(const PullPageView& view) {
  return view.remembered.verdict && !view.remembered.current && !view.refreshing;
}

Headline headline_of(const PullPageView& view, const std::string& handle) {
  const auto& verdict = view.remembered.verdict;
  const bool merging = view.merge && view.merge->active();
  if (has_landed(view)) return headline_of_landed(view, handle);
  if (merging && view.merge->phase == Phase::landing) return {"Landing", "info", "It is landing right now."};
  if (view.queued) return headline_of_queued(view, handle);
  if (view.merge && view.merge->phase == Phase::reverted) return headline_of_reverted(view, handle);
  if (!view.pull.open) return {"Closed", "plain", "The bot is doing nothing with this PR."};
  if (auto ended = headline_of_ended(view, handle)) return *std::move(ended);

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
