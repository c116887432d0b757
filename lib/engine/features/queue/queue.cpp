#include "engine/features/queue/queue.hpp"

#include <algorithm>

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
  queue::Entry entry{.pull = pull, .serial = merge.serial, .joined_at = tx.now};
  for (const auto& member : merge.pulls) entry.pulls.push_back(member.number);
  store::add_queue_entry(tx.db, tx.repo, merge.target, entry);
  auto joined = store::queue_of(tx.db, tx.repo, merge.target);
  if (joined.run_time != Duration{}) return;
  joined.run_time = guess_run_time(store::ci_report(tx.db, tx.repo, merge.pulls.back().head));
  store::save_queue(tx.db, tx.repo, joined);
}

}  // namespace

Duties<QueuePorts> queue_duties() {
  auto all = queue_upkeep_duties();
  all.push_back({take_queue_turn, {.give_up = give_up_turn}});
  return all;
}

/// A push or a run can reach GitHub after its candidate was swept away.
void tell_queue(const Transaction& tx, const Heard& news) {
  if (const auto* run = std::get_if<WorkflowRun>(&news.event.what)) {
    if (run->outcome == Outcome::pending && run->branch.starts_with(queue::branch_prefix)) ask_for_sweep(tx, run->head);
  } else if (const auto* push = std::get_if<forge::Pushed>(&news.event.what)) {
    if (push->branch.starts_with(queue::branch_prefix)) ask_for_sweep(tx, push->after);
  }
}

void tell_queue(const Transaction& tx, const CiChanged& news) {
  for (const auto& branch : store::queues_testing(tx.db, tx.repo, news.head)) ask_for_turn(tx, branch);
}

void tell_queue(const Transaction& tx, const BranchSynced& news) {
  const auto& branch = news.branch;
  if (includes(store::busy_queues(tx.db, tx.repo), branch) && note_queue_tip(tx, branch, news.tip))
    ask_for_turn(tx, branch);
}

void tell_queue(const Transaction& tx, const CaughtUp& /*news*/) {
  for (const auto& branch : store::busy_queues(tx.db, tx.repo)) {
    tx.announce(SyncWanted{branch});
    tx.schedule(PollCandidates{branch});
    ask_for_turn(tx, branch);
  }
  store::forget_trials_dropped_before(tx.db, tx.repo, tx.now - dropped_candidates_kept);
}

void tell_queue(const Transaction& tx, const PolicyChanged& /*news*/) {
  for (const auto& branch : store::busy_queues(tx.db, tx.repo)) ask_for_turn(tx, branch);
}

void tell_queue(const Transaction& tx, const MergeChanged& news) {
  const auto& [pull, before, after] = news;
  const bool was_in = before && before->in_queue();
  const bool stays = was_in && after.in_queue() && before->serial == after.serial;
  if (was_in && !stays) {
    store::remove_queue_entry(tx.db, tx.repo, pull);
    if (after.phase == Phase::merged && before->serial == after.serial) note_queue_outcome(tx, before->target, false);
    ask_for_turn(tx, before->target);
  }
  if (!after.in_queue()) return;
  if (!stays) add_to_queue(tx, pull, after);
  if (!stays || before->phase == Phase::landing) ask_for_turn(tx, after.target);
}

}  // namespace mergebot::engine
