#include "engine/features/queue/fast_forward.hpp"

#include <algorithm>
#include <utility>

#include "engine/features/queue/building.hpp"
#include "engine/features/queue/trials.hpp"
#include "engine/landing/base_branch.hpp"
#include "engine/landing/commits.hpp"
#include "engine/landing/refusals.hpp"
#include "engine/repo/merges.hpp"
#include "store/merges.hpp"
#include "store/queues.hpp"

namespace mergebot::engine {
namespace {

/// Each reading makes about ten requests at once, and GitHub allows a hundred.
constexpr std::size_t entries_read_at_once = 4;

/// One entry of the candidate, looked at afresh.
struct Passenger {
  queue::Entry entry;
  std::optional<Situation> situation;
  bool same_trees = false;
  CandidatePassed event;
};

void add_new_paths(Strings& known, const Strings& more) {
  known.insert(known.end(), more.begin(), more.end());
  std::ranges::sort(known);
  known.erase(std::ranges::unique(known).begin(), known.end());
}

/// Also shows the gate what each commit really changes: if a PR ahead renames a file, an edit lands on another path.
bool trees_still_follow(const QueuePorts& ports, const queue::Entry& entry, Situation& situation) {
  if (situation.problem || !situation.pull().open || situation.layers.size() != entry.pulls.size()) return false;
  for (std::size_t i = 0; i < entry.pulls.size(); ++i) {
    auto& facts = situation.layers[i].facts;
    const auto change = change_on(ports, situation.layers[i], i == 0 ? entry.parent : entry.commits[i - 1]);
    if (facts.pull.number != entry.pulls[i] || change.tree != ports.mirror.commit(entry.commits[i]).tree) return false;
    add_new_paths(facts.files, change.files);
    add_new_paths(facts.submodules, change.submodules);
    ports.facts.policies.judge_change(ports.repo, ports.mirror, change.placement.onto, change.tree, facts);
  }
  return true;
}

void look_at_passenger(const QueuePorts& ports, Passenger& passenger) {
  const auto& entry = passenger.entry;
  passenger.situation = read_entry(ports, entry);
  if (!passenger.situation) return;
  auto& situation = *passenger.situation;
  passenger.same_trees = trees_still_follow(ports, entry, situation);
  passenger.event = {{entry.serial, Facts::fresh_on_branch, situation.pinned(), situation.target,
                      judge(situation, merge_of(ports.repo, entry.pull).value().options, ports.repo.now()).verdict}};
}

std::vector<Passenger> look_at_passengers(const QueuePorts& ports, const queue::Lineup& lineup, int length) {
  std::vector<Passenger> passengers;
  for (int i = 1; i <= length; ++i) passengers.push_back({.entry = lineup.entry(i)});
  std::vector<std::function<void()>> jobs;
  for (auto& passenger : passengers) {
    jobs.emplace_back([&ports, &passenger] { look_at_passenger(ports, passenger); });
    if (jobs.size() == entries_read_at_once) ports.facts.run_jobs(std::exchange(jobs, {}));
  }
  ports.facts.run_jobs(jobs);
  return passengers;
}

/// If it may not land, what follows from that is saved.
bool may_board(const QueuePorts& ports, const Transaction& tx, const Passenger& passenger, const Sha& tip) {
  const int pull = passenger.entry.pull;

  if (!passenger.situation || !is_current(tx.db, tx.repo, *passenger.situation)) return false;
  for (std::size_t i = 0; i < passenger.situation->layers.size(); ++i) {
    if (landing_held_until(tx, landing_of_layer(*passenger.situation, i, tx.now))) return false;
  }
  if (!decide(store::merge_of(tx.db, tx.repo, pull), passenger.event, circumstances_of(ports.repo, tx, pull)).land) {
    apply_event(ports.repo, tx, pull, passenger.event);
    return false;
  }
  if (!passenger.same_trees) store::forget_queue_build(tx.db, tx.repo, pull);
  return passenger.same_trees && passenger.situation->target_tip == tip;
}

/// All of them, or none.
std::vector<store::Landing> record_landings(const QueuePorts& ports, const Transaction& tx,
                                            const std::vector<Passenger>& passengers, const Sha& tip) {
  std::vector<store::Landing> landings;
  bool all_may = true;
  for (const auto& passenger : passengers) all_may = may_board(ports, tx, passenger, tip) && all_may;
  if (!all_may) return landings;
  for (const auto& passenger : passengers) {
    apply_event(ports.repo, tx, passenger.entry.pull, passenger.event);
    for (std::size_t i = 0; i < passenger.entry.commits.size(); ++i) {
      auto& landing = landings.emplace_back(landing_of_layer(passenger.situation.value(), i, tx.now));
      landing.commit = passenger.entry.commits[i];
    }
  }
  record_tries(tx, landings);
  return landings;
}

}  // namespace

bool fast_forward(const QueuePorts& ports, const queue::Lineup& lineup, int length) {
  const auto& branch = lineup.queue.branch;
  const auto& trial = lineup.trial(length);
  const auto passengers = look_at_passengers(ports, lineup, length);
  if (!confirm_passed(ports, lineup, trial)) return false;
  // After the facts, so that they cannot show a landing of which we do not know.
  settle_doubts(ports.landing, branch);
  const auto landings =
      ports.repo.write([&](const Transaction& tx) { return record_landings(ports, tx, passengers, lineup.queue.tip); });
  if (landings.empty()) return false;

  const auto result = push_landings(ports.landing, landings);
  if (result.status == git::PushStatus::moved) return false;
  ports.repo.write([&](const Transaction& tx) {
    if (result.status == git::PushStatus::pushed) {
      auto moved = store::queue_of(tx.db, tx.repo, branch);
      moved.tip = trial.commit;
      return store::save_queue(tx.db, tx.repo, moved);
    }
    const auto why = push_refusal(result, branch, ports.repo.bot().login);
    for (const auto& each : passengers)
      apply_event(ports.repo, tx, each.entry.pull, MergeBroke{each.entry.serial, why});
  });
  return result.status == git::PushStatus::pushed;
}

}  // namespace mergebot::engine
