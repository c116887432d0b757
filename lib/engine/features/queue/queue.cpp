#include "engine/features/queue/queue.hpp"

#include <algorithm>
#include <utility>

#include "engine/features/queue/try_runs.hpp"
#include "engine/features/queue/turn.hpp"
#include "engine/features/queue/upkeep.hpp"
#include "store/ci.hpp"
#include "store/queues.hpp"

namespace mergebot::engine {
namespace {

constexpr Duration dropped_candidates_kept = std::chrono::days(1);

/// Until a candidate has been timed, the best guess is how long CI took on a PR.
Duration guess_run_time(const CiReport& report) {
  auto times = times_of_news(report);
  if (times.empty()) return std::chrono::hours(1);
  return std::max<Duration>(std::ranges::max(times) - std::ranges::min(times), std::chrono::minutes(1));
}

void add_to_queue(const Transaction& tx, int pull, const Merge& merge) {
  const queue::Entry entry{pull, merge.serial, tx.now, mapped(merge.pulls, &PinnedPull::number)};
  store::add_queue_entry(tx.db, tx.repo, merge.target, entry);
  auto joined = store::queue_of(tx.db, tx.repo, merge.target);
  if (joined.run_time != Duration{}) return;
  joined.run_time = guess_run_time(store::ci_report(tx.db, tx.repo, merge.pulls.back().head));
  store::save_queue(tx.db, tx.repo, joined);
}

bool is_trial_branch(const std::string& name) {
  return name.starts_with(queue::branch_prefix) || name.starts_with(queue::try_prefix);
}

void ask_for_every_turn(const Transaction& tx) {
  for (const auto& branch : store::busy_queues(tx.db, tx.repo)) ask_for_turn(tx, branch);
}

void note_change_to(const Transaction& tx, int pull) {
  for (const auto& branch : store::note_queued_change(tx.db, tx.repo, pull)) ask_for_turn(tx, branch);
}

}  // namespace

Duties<QueuePorts> queue_duties() {
  auto all = queue_upkeep_duties();
  all.push_back({take_queue_turn, {.give_up = give_up_turn}});
  all.push_back({follow_try, {.give_up = give_up_try}});
  return all;
}

/// A push or a run can reach GitHub after its candidate was swept away.
void tell_queue(const Transaction& tx, const Heard& news) {
  if (const auto* run = std::get_if<WorkflowRun>(&news.event.what)) {
    if (run->outcome == Outcome::pending && is_trial_branch(run->branch)) ask_for_sweep(tx, run->head);
  } else if (const auto* push = std::get_if<forge::Pushed>(&news.event.what)) {
    if (is_trial_branch(push->branch)) ask_for_sweep(tx, push->after);
  }
}

void tell_queue(const Transaction& tx, const CiChanged& news) {
  for (const auto& branch : store::queues_watching(tx.db, tx.repo, news.head)) ask_for_turn(tx, branch);
  if (const auto pull = store::pull_tried_as(tx.db, tx.repo, news.head)) tx.schedule(FollowTry{*pull});
}

void tell_queue(const Transaction& tx, const BranchSynced& news) {
  const auto& branch = news.branch;
  if (!includes(store::busy_queues(tx.db, tx.repo), branch)) return;
  change_queue(tx, branch, [&](queue::Queue& known) {
    if (std::exchange(known.tip, news.tip) != news.tip) ask_for_turn(tx, branch);
  });
}

void tell_queue(const Transaction& tx, const CaughtUp& /*news*/) {
  for (const auto& branch : store::busy_queues(tx.db, tx.repo)) {
    tx.announce(SyncWanted{branch});
    tx.schedule(PollCandidates{branch});
    ask_for_turn(tx, branch);
  }
  for (const auto& tried : store::try_runs(tx.db, tx.repo)) tx.schedule(FollowTry{tried.pull()});
  store::forget_trials_dropped_before(tx.db, tx.repo, tx.now - dropped_candidates_kept);
}

void tell_queue(const Transaction& tx, const PolicyChanged& /*news*/) { ask_for_every_turn(tx); }

/// A label may have changed a priority, or a freeze have begun or ended.
void tell_queue(const Transaction& tx, const Revised& news) {
  news.pull == 0 ? ask_for_every_turn(tx) : note_change_to(tx, news.pull);
}

void tell_queue(const Transaction& tx, const MergeChanged& news) {
  const auto& [pull, before, after] = news;
  const bool was_in = before && before->in_queue();
  const bool stays = was_in && after.in_queue() && before->serial == after.serial;
  if (was_in && !stays) {
    store::remove_queue_entry(tx.db, tx.repo, pull);
    if (after.phase == Phase::merged && before->serial == after.serial) {
      change_queue(tx, before->target, [](queue::Queue& known) {
        known.failure_rate = queue::next_failure_rate(known.failure_rate, false);
      });
    }
    ask_for_turn(tx, before->target);
  }
  // It may be the lower PR of a queued stack.
  if (after.phase == Phase::merged) note_change_to(tx, pull);
  if (!after.in_queue()) return;
  if (!stays) add_to_queue(tx, pull, after);
  if (stays && before->priority != after.priority) note_change_to(tx, pull);
  if (!stays) ask_for_turn(tx, after.target);
}

}  // namespace mergebot::engine
