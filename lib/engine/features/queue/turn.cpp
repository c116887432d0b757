#include "engine/features/queue/turn.hpp"

#include <algorithm>

#include "core/queue/ruling.hpp"
#include "engine/features/queue/building.hpp"
#include "engine/features/queue/fast_forward.hpp"
#include "engine/features/queue/trials.hpp"
#include "engine/landing/base_branch.hpp"
#include "engine/repo/merges.hpp"
#include "engine/repo/remote.hpp"
#include "store/merges.hpp"
#include "store/queues.hpp"

namespace mergebot::engine {
namespace {

using queue::Lineup;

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
void disband(const Repo& repo, const std::string& branch) {
  repo.write([&](const Transaction& tx) {
    const auto lineup = store::lineup_of(tx.db, tx.repo, branch);
    cut_back(tx, lineup, 0);
    for (const auto& entry : lineup.entries) tx.announce(JudgementWanted{.pull = entry.pull, .afresh = true});
    for (const auto& entry : lineup.held) tx.announce(JudgementWanted{.pull = entry.pull, .afresh = true});
  });
}

void tell_place(const QueuePorts& ports, const Transaction& tx, queue::Entry entry, const QueuePlace& place) {
  const auto before = entry;
  entry.place = place;
  if (queue::worth_telling(entry, tx.now)) {
    entry.told = true;
    entry.told_expected_at = place.expected_at;
    if (apply_event(ports.repo, tx, entry.pull, Placed{entry.serial, place}).effects.empty()) {
      tx.schedule(TellQueuePlace{entry.pull, entry.serial});
    }
  }
  if (entry != before) store::update_queue_entry(tx.db, tx.repo, entry);
}

/// One run of the task. Each step saves what it did, and the next starts again from what is stored.
class QueueTurn {
 public:
  QueueTurn(const QueuePorts& ports, std::string branch) : ports_(ports), branch_(std::move(branch)) {}

  Step take(Run& run) {
    if (!ports_.repo.settings().queue.enabled) {
      disband(ports_.repo, branch_);
      return run.done();
    }
    const auto look_again = follow_trials(ports_, ports_.repo.query(store::lineup_of, branch_));
    while (step()) {
    }
    if (ended_) return run.done();
    // With the settings as they are then, and after whatever else waits for the branch.
    if (missed_) return run.wait_a_moment();
    return run.done([&](const Transaction& tx) {
      const auto lineup = store::lineup_of(tx.db, tx.repo, branch_);
      const auto places = queue::places_in(lineup, ports_.repo.settings(), tx.now);
      auto place = places.begin();
      for (const auto& entry : lineup.entries) tell_place(ports_, tx, entry, *place++);
      for (const auto& entry : lineup.held) tell_place(ports_, tx, entry, *place++);
      if (look_again) tx.schedule(TakeQueueTurn{branch_}, *look_again);
    });
  }

 private:
  /// What git cannot build must not cost the PRs ahead of it their places.
  void build_or_drop_next_entry(const queue::Lineup& lineup) {
    try {
      build_next_entry(ports_, lineup);
    } catch (const git::Failure& error) {
      const auto& entry = lineup.entry(lineup.built + 1);
      ports_.repo.write([&](const Transaction& tx) {
        apply_event(ports_.repo, tx, entry.pull, MergeBroke{entry.serial, could_not_go_on(error.what())});
      });
    }
  }

  /// False once the turn is over.
  bool step() {
    const auto lineup = ports_.repo.query(store::lineup_of, branch_);
    const auto plan = queue::plan(lineup.line(), ports_.repo.settings().queue);
    const bool lands = plan.land != 0 && ports_.repo.settings().mode == BotMode::active;
    const bool stale = !lineup.stale_builds.empty() || !lineup.stale_trials.empty();
    const auto unpushed = std::ranges::find(lineup.trials, false, &queue::Trial::pushed);
    const bool work = lands || stale || unpushed != lineup.trials.end() || plan.blame != 0 || !plan.drop.empty() ||
                      !plan.start.empty();
    if (!work) return false;
    if (!refreshed_) return refresh();

    if (stale) {
      ports_.repo.write([&](const Transaction& tx) { cut_back(tx, lineup, lineup.built); });
    } else if (plan.blame != 0) {
      blame(lineup, plan.blame);
    } else if (lands) {
      missed_ = !fast_forward(ports_, lineup, plan.land);
      return !missed_;
    } else if (!plan.drop.empty()) {
      ports_.repo.write([&](const Transaction& tx) { cut_back(tx, lineup, plan.drop.front() - 1); });
    } else if (unpushed != lineup.trials.end()) {
      push_trial(ports_, branch_, *unpushed);
    } else if (plan.start.back() > lineup.built) {
      build_or_drop_next_entry(lineup);
    } else {
      start_trials(ports_, lineup, plan.start);
    }
    return true;
  }

  /// Nothing is done on the strength of a remembered tip.
  bool refresh() {
    refreshed_ = true;
    const auto tip = fetch_tip(ports_.refs, ports_.mirror, branch_);
    // After the tip, so that it cannot hold a landing of which we do not know.
    settle_doubts(ports_.landing, branch_);
    if (!tip) {
      disband(ports_.repo, branch_);
      ended_ = true;
      return false;
    }
    ports_.repo.write([&](const Transaction& tx) {
      note_queue_tip(tx, branch_, *tip);
      for (const auto& entry : store::lineup_of(tx.db, tx.repo, branch_).entries) {
        apply_event(ports_.repo, tx, entry.pull, LandingMissed{});
      }
    });
    const auto lineup = ports_.repo.query(store::lineup_of, branch_);
    if (!mirror_has(ports_, lineup.commit_at(lineup.built))) {
      ports_.repo.write([&](const Transaction& tx) { cut_back(tx, lineup, 0); });
    }
    return true;
  }

  void blame(const Lineup& lineup, int length) {
    const auto& entry = lineup.entry(length);
    ports_.repo.write([&](const Transaction& tx) {
      apply_event(ports_.repo, tx, entry.pull, MergeBroke{entry.serial, queue::blame_text(lineup, length)});
      note_queue_outcome(tx, branch_, true);
    });
  }

  const QueuePorts& ports_;
  std::string branch_;
  bool refreshed_ = false;
  bool ended_ = false;
  bool missed_ = false;  // a landing
};

}  // namespace

/// The entry at the front pays, so that even an error that always comes back empties the queue and is reported.
Step give_up_turn(const QueuePorts& ports, const TakeQueueTurn& task, Run& run, const std::string& error) {
  const auto& branch = task.branch;
  return run.done([&](const Transaction& tx) {
    const auto lineup = store::lineup_of(tx.db, tx.repo, branch);
    cut_back(tx, lineup, 0);
    if (lineup.entries.empty()) return;
    apply_event(ports.repo, tx, lineup.entry(1).pull, MergeBroke{lineup.entry(1).serial, could_not_go_on(error)});
  });
}

Step take_queue_turn(const QueuePorts& ports, const TakeQueueTurn& task, Run& run) {
  return QueueTurn(ports, task.branch).take(run);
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
