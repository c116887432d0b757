#include "engine/queue/turn.hpp"

#include <algorithm>

#include "core/queue/ruling.hpp"
#include "engine/branches.hpp"
#include "engine/merging.hpp"
#include "engine/queue/building.hpp"
#include "engine/queue/fast_forward.hpp"
#include "engine/queue/trials.hpp"
#include "engine/queue/upkeep.hpp"
#include "store/merges.hpp"
#include "store/queues.hpp"

namespace mergebot::engine {
namespace {

using queue::Lineup;

Lineup read_lineup(const Context& context) {
  return context.read(
      [&](store::Db& db) { return store::lineup_of(db, context.repo.id, context.task.fields.at("branch")); });
}

void clear_away(const Transaction& tx, const std::vector<int>& builds, const std::vector<queue::Trial>& trials) {
  for (const int pull : builds) store::forget_queue_build(tx.db, tx.repo, pull);
  for (const auto& trial : trials) {
    store::drop_trial(tx.db, tx.repo, trial.commit, tx.now);
    ask_for_sweep(tx, trial.commit);
  }
}

/// Drops the candidates longer than `length`. Their entries get new commits, which no cancelled run speaks for.
void cut_back(const Transaction& tx, const Lineup& lineup, int length) {
  auto builds = lineup.stale_builds;
  for (int i = length + 1; i <= lineup.built; ++i) builds.push_back(lineup.entry(i).pull);
  auto trials = lineup.stale_trials;
  std::ranges::copy_if(lineup.trials, std::back_inserter(trials),
                       [&](const queue::Trial& each) { return each.length > length; });
  clear_away(tx, builds, trials);
}

/// The queue is switched off, or its branch is gone. Each merge finds out for itself what that means.
void disband(Context& context) {
  context.finish([&](const Transaction& tx) {
    const auto lineup = store::lineup_of(tx.db, tx.repo, context.task.fields.at("branch"));
    cut_back(tx, lineup, 0);
    for (const auto& entry : lineup.entries) tx.schedule(recheck_task, entry.pull);
    for (const auto& entry : lineup.held) tx.schedule(recheck_task, entry.pull);
  });
}

void tell_place(const Context& context, const Transaction& tx, queue::Entry entry, const QueuePlace& place) {
  const auto before = entry;
  entry.place = place;
  if (queue::worth_telling(entry, tx.now)) {
    entry.told = true;
    entry.told_expected_at = place.expected_at;
    if (apply_event(context, tx, entry.pull, Placed{entry.serial, place}).effects.empty()) {
      tx.schedule(queue_comment_task, entry.pull, {{"serial", std::to_string(entry.serial)}});
    }
  }
  if (entry != before) store::update_queue_entry(tx.db, tx.repo, entry);
}

/// One run of the task. Each step saves what it did, and the next starts again from what is stored.
class QueueTurn {
 public:
  explicit QueueTurn(Context& context) : context_(context), branch_(context.task.fields.at("branch")) {}

  void run() {
    if (!context_.settings().queue.enabled) return disband(context_);
    const auto look_again = follow_trials(context_, read_lineup(context_));
    while (step()) {
    }
    if (context_.finished()) return;
    context_.finish([&](const Transaction& tx) {
      const auto lineup = store::lineup_of(tx.db, tx.repo, branch_);
      const auto places = queue::places_in(lineup, context_.settings(), tx.now);
      auto place = places.begin();
      for (const auto& entry : lineup.entries) tell_place(context_, tx, entry, *place++);
      for (const auto& entry : lineup.held) tell_place(context_, tx, entry, *place++);
      if (look_again) tx.schedule(queue_task, 0, context_.task.fields, *look_again);
    });
  }

 private:
  /// What git cannot build must not cost the PRs ahead of it their places.
  void build_or_drop_next_entry(const queue::Lineup& lineup) {
    try {
      build_next_entry(context_, lineup);
    } catch (const git::Failure& error) {
      const auto& entry = lineup.entry(lineup.built + 1);
      context_.write([&](const Transaction& tx) {
        apply_event(context_, tx, entry.pull, MergeBroke{entry.serial, could_not_go_on(error.what())});
      });
    }
  }

  /// False once the turn is over.
  bool step() {
    const auto lineup = read_lineup(context_);
    const auto plan = queue::plan(lineup.line(), context_.settings().queue);
    const bool lands = plan.land != 0 && context_.settings().mode == BotMode::active;
    const bool stale = !lineup.stale_builds.empty() || !lineup.stale_trials.empty();
    const auto unpushed = std::ranges::find(lineup.trials, false, &queue::Trial::pushed);
    const bool work = lands || stale || unpushed != lineup.trials.end() || plan.blame != 0 || !plan.drop.empty() ||
                      !plan.start.empty();
    if (!work) return false;
    if (!refreshed_) return refresh();

    if (stale) {
      context_.write([&](const Transaction& tx) { cut_back(tx, lineup, lineup.built); });
    } else if (plan.blame != 0) {
      blame(lineup, plan.blame);
    } else if (lands) {
      if (!fast_forward(context_, lineup, plan.land)) return start_over();
    } else if (!plan.drop.empty()) {
      context_.write([&](const Transaction& tx) { cut_back(tx, lineup, plan.drop.front() - 1); });
    } else if (unpushed != lineup.trials.end()) {
      push_trial(context_, branch_, *unpushed);
    } else if (plan.start.back() > lineup.built) {
      build_or_drop_next_entry(lineup);
    } else {
      start_trials(context_, lineup, plan.start);
    }
    return true;
  }

  /// Nothing is done on the strength of a remembered tip.
  bool refresh() {
    refreshed_ = true;
    const auto tip = fetch_tip(context_, branch_);
    // After the tip, so that it cannot hold a landing of which we do not know.
    settle_doubts(context_, branch_);
    if (!tip) {
      disband(context_);
      return false;
    }
    context_.write([&](const Transaction& tx) {
      note_queue_tip(tx, branch_, *tip);
      for (const auto& entry : store::lineup_of(tx.db, tx.repo, branch_).entries) {
        apply_event(context_, tx, entry.pull, LandingMissed{});
      }
    });
    const auto lineup = read_lineup(context_);
    if (!mirror_has(context_, lineup.commit_at(lineup.built))) {
      context_.write([&](const Transaction& tx) { cut_back(tx, lineup, 0); });
    }
    return true;
  }

  /// With the settings as they are now, and after whatever else waits for the branch.
  bool start_over() {
    context_.finish([&](const Transaction& tx) { ask_for_turn(tx, branch_); });
    return false;
  }

  void blame(const Lineup& lineup, int length) {
    const auto& entry = lineup.entry(length);
    context_.write([&](const Transaction& tx) {
      apply_event(context_, tx, entry.pull, MergeBroke{entry.serial, queue::blame_text(lineup, length)});
      note_queue_outcome(tx, branch_, true);
    });
  }

  Context& context_;
  std::string branch_;
  bool refreshed_ = false;
};

/// The entry at the front pays, so that even an error that always comes back empties the queue and is reported.
void give_up_turn(Context& context, const std::string& error) {
  const auto& branch = context.task.fields.at("branch");
  context.finish([&](const Transaction& tx) {
    const auto lineup = store::lineup_of(tx.db, tx.repo, branch);
    cut_back(tx, lineup, 0);
    if (lineup.entries.empty()) return;
    apply_event(context, tx, lineup.entry(1).pull, MergeBroke{lineup.entry(1).serial, could_not_go_on(error)});
  });
}

}  // namespace

const TaskKind queue_task{.name = "queue",
                          .lane = branch_lane,
                          .writes = true,
                          .urgency = forge::Urgency::landing,
                          .run = [](Context& context) { QueueTurn(context).run(); },
                          .give_up = give_up_turn};

void ask_for_turn(const Transaction& tx, const std::string& branch) {
  tx.schedule(queue_task, 0, {{"branch", branch}});
}

bool note_queue_tip(const Transaction& tx, const std::string& branch, const Sha& tip) {
  auto known = store::queue_of(tx.db, tx.repo, branch);
  if (known.tip == tip) return false;
  known.tip = tip;
  store::save_queue(tx.db, tx.repo, known);
  return true;
}

void note_queue_outcome(const Transaction& tx, const std::string& branch, bool blamed) {
  auto known = store::queue_of(tx.db, tx.repo, branch);
  known.failure_rate = queue::next_failure_rate(known.failure_rate, blamed);
  store::save_queue(tx.db, tx.repo, known);
}

}  // namespace mergebot::engine
