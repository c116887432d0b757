#include "engine/features/merge/merge.hpp"

#include <algorithm>
#include <optional>

#include "engine/facts/reading.hpp"
#include "engine/features/merge/landing_turn.hpp"
#include "engine/repo/merges.hpp"
#include "engine/repo/outbox.hpp"
#include "store/merges.hpp"

namespace mergebot::engine {
namespace {

/// Judges a waiting merge on what is remembered, at no cost in requests, or afresh if that is out of date.
struct Advance {
  static constexpr Kind kind{.name = "advance", .lane = pull_lane, .urgency = forge::Urgency::landing};
  static constexpr bool may_recall = true;
  int number = 0;
};

struct JudgeAfresh {
  static constexpr Kind kind{.name = "recheck", .lane = pull_lane};
  static constexpr bool may_recall = false;
  int number = 0;
};

/// While a landing may have happened, only the branch's lane can say what became of the merge.
bool awaits_the_branch(const Transaction& tx, const Merge& merge) {
  const auto doubts = store::landings_in_doubt(tx.db, tx.repo, merge.target);
  return merge.phase == Phase::landing || std::ranges::any_of(doubts, [&](const store::Landing& landing) {
           return landing.pull.number == merge.pulls.back().number;
         });
}

template <typename Task>
Step assess_merge(const BranchPorts& ports, const Task& task, Run& run) {
  const int number = task.number;
  const auto merge = merge_of(ports.repo, number);
  if (!merge || !merge->active() || ports.repo.observing()) return run.done();
  // The webhooks of a landing can come before it is confirmed, and whatever was read for them would go unused.
  if (merge->phase == Phase::landing) return run.done([&](const Transaction& tx) { emit(tx, number, {TryLanding{}}); });

  auto situation = Task::may_recall ? recall_situation(ports, number) : std::nullopt;
  const auto facts = situation ? Facts::remembered : Facts::fresh;
  if (!situation) situation = read_situation(ports, number, Purpose::only_judges);
  const Assessed assessed{merge->serial, facts, situation->pinned(), situation->target,
                          judge(*situation, merge->options_in_force(), ports.repo.now()).verdict};
  const bool goes_on_waiting = merge->phase == Phase::waiting && assessed.verdict.readiness() == Readiness::waiting;
  const auto apply = [&](const Transaction& tx) {
    const auto current = store::merge_of(tx.db, tx.repo, number).value();
    if (current.active() && awaits_the_branch(tx, current)) return emit(tx, number, {TryLanding{}});
    apply_event(ports.repo, tx, number, assessed);
  };
  return run.done(apply, goes_on_waiting ? store::Durability::deferred : store::Durability::on_disk);
}

Step give_up_landing(const BranchPorts& ports, const Land& task, Run& run, const std::string& error) {
  const bool overdue = deadline_of_landing(ports.repo, task, Instant{}) <= ports.repo.now();
  return give_up_merge(ports, task, run,
                       overdue ? "merge.timeout has passed, and landing still fails: " + error : error);
}

}  // namespace

Duties<BranchPorts> merge_duties() {
  return {{assess_merge<Advance>, {.give_up = give_up_merge}},
          {assess_merge<JudgeAfresh>, {.give_up = give_up_merge}},
          {take_turn_on_branch, {.give_up = give_up_landing, .deadline = deadline_of_landing}}};
}

void tell_merges(const Transaction& tx, const Revised& news) {
  const auto merges =
      news.pull == 0 ? store::active_merges(tx.db, tx.repo) : store::merges_with_pull(tx.db, tx.repo, news.pull);
  for (const int pull : merges) tx.schedule(Advance{pull});
}

void tell_merges(const Transaction& tx, const CiChanged& news) {
  for (const int pull : store::merges_with_head(tx.db, tx.repo, news.head)) tx.schedule(Advance{pull});
}

void tell_merges(const Transaction& tx, const JudgementWanted& wanted) {
  wanted.afresh ? tx.schedule(JudgeAfresh{wanted.pull}, wanted.at) : tx.schedule(Advance{wanted.pull}, wanted.at);
}

void tell_merges(const Transaction& tx, const LandingWanted& wanted) {
  tx.schedule(Land{wanted.pull, store::merge_of(tx.db, tx.repo, wanted.pull).value().target});
}

}  // namespace mergebot::engine
