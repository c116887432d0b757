#include "engine/features/queue/boarding.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "engine/facts/investigation.hpp"
#include "engine/features/queue/building.hpp"
#include "engine/features/queue/sorting.hpp"
#include "engine/landing/base_branch.hpp"
#include "engine/landing/commits.hpp"
#include "engine/repo/merges.hpp"
#include "store/ci.hpp"
#include "store/merges.hpp"

namespace mergebot::engine {
namespace {

/// Each reading makes about ten requests at once, and GitHub allows a hundred.
constexpr std::size_t entries_read_at_once = 4;

void add_new_paths(Strings& known, const Strings& more) {
  known.insert(known.end(), more.begin(), more.end());
  std::ranges::sort(known);
  known.erase(std::ranges::unique(known).begin(), known.end());
}

/// Shows the gate what the commit really changes: if a PR ahead renames a file, an edit lands on another path.
void show_to_gate(const QueuePorts& ports, const Change& change, PullFacts& facts) {
  add_new_paths(facts.files, change.files);
  add_new_paths(facts.submodules, change.submodules);
  ports.policies.judge_change(ports.repo, ports.mirror, change.placement.onto, change.tree, facts);
}

Sha commit_for(const QueuePorts& ports, const queue::Trial& trial, const Layer& layer, const Strings& approvers,
               const Seat& seat) {
  const auto step = std::ranges::find(trial.steps, seat.parent, &queue::Step::parent);
  if (step != trial.steps.end() && step->pull == layer.facts.pull.number) {
    const auto tested = ports.mirror.commit(step->commit);
    if (tested.tree == layer.change.tree && trim(tested.message) == trim(seat.message.text())) return step->commit;
  }
  return write_squashed(ports.landing, layer, approvers, seat.parent, ports.repo.now());
}

std::vector<Seat> seats_on(const QueuePorts& ports, const queue::Trial& trial, Passenger& passenger, Sha parent) {
  auto& situation = passenger.situation.value();
  const auto& pulls = passenger.entry.pulls;
  const auto number_of = [](const Layer& layer) { return layer.facts.pull.number; };
  if (situation.problem || !situation.pull().open || !std::ranges::equal(situation.layers, pulls, {}, number_of))
    return {};
  std::vector<Seat> seats;
  for (std::size_t i = 0; i < pulls.size(); ++i) {
    auto layer = situation.layers[i];
    layer.change = change_on(ports, layer, parent);
    if (layer.change.tree.empty() || layer.change.empty) return {};
    show_to_gate(ports, layer.change, situation.layers[i].facts);
    const auto approvers = judge_entry(ports, passenger.entry, situation).approvers.at(i);
    auto& seat = seats.emplace_back(Seat{parent, {}, squash_message(squash_source(ports.landing, layer, approvers))});
    parent = seat.commit = commit_for(ports, trial, layer, approvers, seat);
  }
  return seats;
}

/// A PR of a stack is moved to the target just before the forge merges it. That outdates none of the CI that it had
/// when it joined the queue, since the candidate has tested it there.
void overlook_own_retarget(const QueuePorts& ports, const queue::Trial& trial, Situation& situation) {
  auto& facts = situation.layers.front().facts;
  const auto step = std::ranges::find(trial.steps, facts.pull.number, &queue::Step::pull);
  const bool was_stacked =
      step != trial.steps.end() && step != trial.steps.begin() && std::prev(step)->entry == step->entry;
  if (was_stacked && facts.pull.base == situation.target) {
    facts.checks = fold_checks(ports.repo.query(store::ci_report, facts.pull.head), ports.repo.bot().login);
    diagnose_from_store(ports, situation);
  }
}

}  // namespace

std::vector<Passenger> look_at_passengers(const QueuePorts& ports, const std::vector<queue::Entry>& entries,
                                          const queue::Trial& trial, const Sha& tip) {
  std::vector<Passenger> passengers;
  passengers.reserve(entries.size());
  std::vector<std::function<void()>> jobs;
  for (const auto& entry : entries) {
    auto& passenger = passengers.emplace_back(Passenger{entry});
    jobs.emplace_back([&ports, &passenger] { passenger.situation = read_entry(ports, passenger.entry); });
    if (jobs.size() == entries_read_at_once) ports.run_jobs(std::exchange(jobs, {}));
  }
  ports.run_jobs(jobs);

  auto parent = tip;
  for (auto& passenger : passengers) {
    if (passenger.situation) {
      auto& situation = *passenger.situation;
      overlook_own_retarget(ports, trial, situation);
      if (!parent.empty()) passenger.seats = seats_on(ports, trial, passenger, parent);
      passenger.event = {{passenger.entry.serial, Facts::fresh_on_branch, situation.pinned(), situation.target,
                          judge_entry(ports, passenger.entry, situation).verdict}};
    }
    parent = passenger.seats.empty() ? "" : passenger.seats.back().commit;
  }
  return passengers;
}

bool may_board(const QueuePorts& ports, const Transaction& tx, const Passenger& passenger, const Sha& tip,
               MergeMethod method) {
  const int pull = passenger.entry.pull;
  if (!passenger.situation || !is_current(tx.db, tx.repo, *passenger.situation)) return false;
  for (std::size_t i = 0; i < passenger.situation->layers.size(); ++i) {
    auto landing = landing_of_layer(*passenger.situation, i, tx.now);
    landing.method = method;
    if (landing_held_until(tx, landing)) return false;
  }
  if (!decide(store::merge_of(tx.db, tx.repo, pull), passenger.event, circumstances_of(ports.repo, tx, pull)).land) {
    apply_event(ports.repo, tx, pull, passenger.event);
    return false;
  }
  return !passenger.seats.empty() && passenger.situation->target_tip == tip;
}

}  // namespace mergebot::engine
