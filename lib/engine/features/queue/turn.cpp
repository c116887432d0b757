#include "engine/features/queue/turn.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "core/queue/places.hpp"
#include "core/queue/planner.hpp"
#include "core/queue/wording.hpp"
#include "engine/facts/reading.hpp"
#include "engine/features/queue/blame.hpp"
#include "engine/features/queue/building.hpp"
#include "engine/features/queue/landing.hpp"
#include "engine/features/queue/sorting.hpp"
#include "engine/features/queue/tip.hpp"
#include "engine/features/queue/trials.hpp"
#include "engine/landing/base_branch.hpp"
#include "engine/repo/merges.hpp"
#include "engine/repo/remote.hpp"

namespace mergebot::engine {
namespace {

using queue::Lineup;

void drop_every_trial(const Transaction& tx, const std::string& branch) {
  for (const auto& trial : store::trials_of(tx.db, tx.repo, branch)) drop_trial(tx, trial);
}

/// The queue is switched off, or its branch is gone. Each merge finds out for itself what that means.
void disband(const Repo& repo, const Transaction& tx, const std::string& branch) {
  drop_every_trial(tx, branch);
  for (const auto& entry : store::lineup_of(tx.db, tx.repo, branch).everybody()) {
    apply_event(repo, tx, entry.pull, LandingMissed{});
    tx.announce(JudgementWanted{.pull = entry.pull, .afresh = true});
  }
}

void tell_places(const Repo& repo, const Transaction& tx, const std::string& branch) {
  const auto lineup = store::lineup_of(tx.db, tx.repo, branch);
  const auto places = queue::places_in(lineup, repo.settings(), tx.now);
  auto place = places.begin();
  for (const auto& before : lineup.everybody()) {
    auto entry = before;
    entry.place = *place++;
    if (queue::worth_telling(before, entry.place, tx.now)) {
      entry.told = true;
      entry.told_expected_at = entry.place.expected_at;
      if (apply_event(repo, tx, entry.pull, Placed{entry.serial, entry.place}).effects.empty()) {
        tx.schedule(TellQueuePlace{entry.pull, entry.serial});
      }
    }
    if (entry != before) store::save_place(tx.db, tx.repo, entry);
  }
}

/// One run of the task. Each step saves what it did, and the next starts again from what is stored. A step's functions
/// return whether they found something to do.
class QueueTurn {
 public:
  QueueTurn(const QueuePorts& ports, std::string branch)
      : ports_(ports), repo_(ports.repo), branch_(std::move(branch)) {}

  Step take(Run& run) {
    disbanded_ = !repo_.settings().queue.enabled;
    while (!disbanded_ && step()) {
    }
    if (disbanded_) return run.done([&](const Transaction& tx) { disband(repo_, tx, branch_); });
    const auto tell = [&](const Transaction& tx) { tell_places(repo_, tx, branch_); };
    // With the settings as they are then, and after whatever else waits for the branch.
    if (!missed_.empty()) return run.wait_a_moment(tell);
    return run.done([&](const Transaction& tx) {
      tell(tx);
      if (look_again_) tx.schedule(TakeQueueTurn{branch_}, *look_again_);
    });
  }

 private:
  bool step() {
    lineup_ = repo_.query(store::lineup_of, branch_);
    if (keep_up_with_tip() || sort() || release() || clear_away() || follow()) return true;
    const auto plan = queue::plan(lineup_.line, repo_.settings().queue);
    return land(plan) || drop(plan) || push() || blame(plan) || start(plan);
  }

  /// Nothing is done on the strength of a remembered tip. If it has to be read first, the step is then taken anew.
  template <typename Work>
  bool on_fresh_tip(Work work) {
    std::exchange(refreshed_, true) ? work() : refresh();
    return true;
  }

  void refresh() {
    const auto tip = fetch_tip(ports_.refs, ports_.mirror, branch_);
    // After the tip, so that it cannot hold a landing of which we do not know.
    settle_doubts(ports_.landing, branch_);
    disbanded_ = !tip;
    if (!tip) return;
    for (const auto& entry : lineup_.everybody()) resume_after_landing(ports_, entry);
    auto lost = repo_.query(store::trials_of, branch_);
    std::erase_if(lost, [&](const queue::Trial& trial) { return mirror_has(ports_.mirror, trial.commit); });
    repo_.write([&](const Transaction& tx) {
      change_queue(tx, branch_, [&](queue::Queue& known) { known.tip = *tip; });
      for (const auto& trial : lost) drop_trial(tx, trial);
    });
  }

  void look_again_at(const std::optional<Instant>& time) {
    if (time) look_again_ = std::min(look_again_.value_or(*time), *time);
  }

  const queue::LaneMap& lanes() {
    if (!lanes_) lanes_.emplace(repo_.settings().queue);
    return *lanes_;
  }

  [[nodiscard]] bool runs() const { return repo_.settings().mode == BotMode::active && lineup_.queue.stopped.empty(); }

  bool keep_up_with_tip() {
    return lineup_.queue.tip != lineup_.queue.followed_tip &&
           on_fresh_tip([&] { follow_tip(ports_, lanes(), lineup_); });
  }

  bool sort() {
    if (const auto key = queue::sorting_key(repo_.settings()); key != lineup_.queue.sorted_by) {
      repo_.write([&](const Transaction& tx) {
        store::note_change_for_all(tx.db, tx.repo, branch_);
        change_queue(tx, branch_, [&](queue::Queue& known) { known.sorted_by = key; });
      });
      return true;
    }
    auto changed = lineup_.everybody();
    std::erase_if(changed, [](const queue::Entry& entry) { return entry.changes == 0; });
    return !changed.empty() && on_fresh_tip([&] {
      for (const auto& entry : changed) sort_entry(ports_, lanes(), lineup_.queue, entry);
    });
  }

  bool release() {
    auto due = queue::due_for_release(lineup_, repo_.now());
    std::ranges::copy(held_by_recovered_tip(ports_, lineup_), std::back_inserter(due));
    if (due.empty()) {
      look_again_at(queue::next_release(lineup_));
      return false;
    }
    repo_.write([&](const Transaction& tx) {
      for (const auto& entry : due) release_entry(tx, entry);
    });
    return true;
  }

  bool drop_all(const std::vector<queue::Trial>& trials) {
    return !trials.empty() && on_fresh_tip([&] {
      repo_.write([&](const Transaction& tx) {
        for (const auto& trial : trials) drop_trial(tx, trial);
      });
    });
  }

  bool clear_away() {
    auto outdated = lineup_.stale;
    for (const auto& candidate : lineup_.candidates) {
      if (candidate.trial.excused && runs()) outdated.push_back(candidate.trial);
    }
    if (drop_all(outdated)) return true;
    const auto unchecked = std::ranges::find_if(lineup_.candidates, [&](const queue::Contender& candidate) {
      return candidate.trial.checked_on != lineup_.ground_of(candidate);
    });
    return unchecked != lineup_.candidates.end() &&
           on_fresh_tip([&] { check_against_tip(ports_, lanes(), lineup_, *unchecked); });
  }

  /// Once a turn.
  bool follow() {
    if (std::exchange(followed_, true)) return false;
    look_for_a_freeze();
    look_again_at(follow_trials(ports_, lineup_));
    return true;
  }

  /// A freeze is the same for every entry, so it asks the gate about the one that is next to land.
  void look_for_a_freeze() {
    if (lineup_.entries.empty()) return;
    const auto passed = std::ranges::find(lineup_.line.candidates, queue::Result::passed, &queue::Candidate::result);
    const auto& entry =
        lineup_.entry(passed == lineup_.line.candidates.end() ? 1 : lineup_.candidate(passed->last).members.front());
    auto situation = recall_situation(ports_, entry.pull);
    if (!situation) situation = read_entry(ports_, entry);
    if (!situation) return;
    const auto verdict = judge_entry(ports_, entry, *situation).verdict;
    look_again_at(verdict.changes_at);
    const auto freeze = std::ranges::find(verdict.blockers, BlockerKind::freeze, &Blocker::kind);
    const auto stopped = freeze == verdict.blockers.end() ? "" : queue::held_by_freeze(freeze->cause);
    if (std::exchange(lineup_.queue.stopped, stopped) == stopped) return;
    repo_.write([&](const Transaction& tx) {
      change_queue(tx, branch_, [&](queue::Queue& known) { known.stopped = stopped; });
    });
  }

  bool land(const queue::Plan& plan) {
    const auto next = std::ranges::find_if(
        plan.land, [&](int last) { return !missed_.contains(lineup_.candidate(last).trial.commit); });
    return runs() && next != plan.land.end() && on_fresh_tip([&] {
             const auto& candidate = lineup_.candidate(*next);
             if (land_candidate(ports_, lanes(), lineup_, candidate)) return;
             missed_.insert(candidate.trial.commit);
             if (candidate.trial.ci_branch.empty()) refuted_.insert(candidate.steps.back().entry);
             refreshed_ = false;
           });
  }

  bool drop(const queue::Plan& plan) {
    return drop_all(mapped(plan.drop, [&](int last) { return lineup_.candidate(last).trial; }));
  }

  bool push() {
    auto trials = lineup_.controls;
    for (const auto& candidate : lineup_.candidates) trials.push_back(candidate.trial);
    const auto unpushed = std::ranges::find(trials, false, &queue::Trial::pushed);
    return unpushed != trials.end() &&
           on_fresh_tip([&] { save_trial(ports_, lineup_.queue, push_trial(ports_, *unpushed)); });
  }

  /// Those ahead land first, so that the tip is what the entry failed on.
  bool blame(const queue::Plan& plan) {
    if (!runs()) return false;
    if (hold_batch_on_red_tip(ports_, lineup_)) return true;
    const auto next = std::ranges::find_if(plan.blame, [&](int last) {
      const auto& candidate = lineup_.candidate(last);
      return candidate.members.size() == 1 && !awaiting_tip_.contains(candidate.trial.commit);
    });
    if (next == plan.blame.end()) return false;
    const auto& candidate = lineup_.candidate(*next);
    const auto settle = [&] {
      const auto until = settle_blame(ports_, lineup_, candidate);
      if (until) awaiting_tip_.insert(candidate.trial.commit);
      look_again_at(until);
    };
    if (candidate.trial.compared_with.empty()) return on_fresh_tip(settle);
    settle();
    return true;
  }

  bool start(const queue::Plan& plan) {
    return !plan.start.empty() && !missed_.contains(lineup_.queue.tip) && on_fresh_tip([&] {
      if (start_candidates(ports_, lanes(), lineup_, plan.start, refuted_)) return;
      missed_.insert(lineup_.queue.tip);
      refresh();
    });
  }

  const QueuePorts& ports_;
  const Repo& repo_;
  std::string branch_;
  Lineup lineup_;
  std::optional<queue::LaneMap> lanes_;
  std::optional<Instant> look_again_;
  std::set<Sha> missed_;        // candidates that did not land, and tips that moved under a build
  std::set<Sha> awaiting_tip_;  // failed candidates
  std::set<int> refuted_;       // entries that did not land on the strength of their own CI
  bool refreshed_ = false;
  bool followed_ = false;
  bool disbanded_ = false;
};

}  // namespace

/// The entry at the front pays, so that even an error that always comes back empties the queue and is reported.
Step give_up_turn(const QueuePorts& ports, const TakeQueueTurn& task, Run& run, const std::string& error) {
  return run.done([&](const Transaction& tx) {
    drop_every_trial(tx, task.branch);
    const auto entries = store::lineup_of(tx.db, tx.repo, task.branch).everybody();
    if (!entries.empty()) end_entry(ports.repo, tx, entries.front(), could_not_go_on(error));
  });
}

Step take_queue_turn(const QueuePorts& ports, const TakeQueueTurn& task, Run& run) {
  return QueueTurn(ports, task.branch).take(run);
}

}  // namespace mergebot::engine
