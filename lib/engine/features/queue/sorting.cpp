#include "engine/features/queue/sorting.hpp"

#include <algorithm>
#include <iterator>
#include <variant>

#include "engine/facts/reading.hpp"
#include "engine/landing/base_branch.hpp"
#include "engine/repo/merges.hpp"
#include "engine/repo/rights.hpp"
#include "store/queues.hpp"

namespace mergebot::engine {
namespace {

/// False if the merge has ended, or if remembered facts suggest that it should.
bool stays_queued(const QueuePorts& ports, const queue::Entry& entry, const Situation& situation, Facts facts) {
  const Assessed assessed{entry.serial, facts, situation.pinned(), situation.target,
                          judge_entry(ports, entry, situation).verdict};
  return ports.repo.write([&](const Transaction& tx) {
    const auto decision = apply_event(ports.repo, tx, entry.pull, assessed);
    const auto is_recheck = [](const Effect& effect) { return std::holds_alternative<Recheck>(effect); };
    return decision.merge && decision.merge->in_queue() && decision.merge->serial == entry.serial &&
           std::ranges::none_of(decision.effects, is_recheck);
  });
}

Priority priority_by_labels(const QueuePorts& ports, const Pull& pull) {
  std::optional<Priority> highest;
  for (const auto& [label, priority] : ports.repo.settings().queue.priority_labels) {
    if (highest >= priority || !includes_ignoring_case(pull.labels, label)) continue;
    const auto giver = giver_of_label(ports.repo, ports.pulls.timeline(pull.number), pull.number, label);
    if (!giver) continue;
    Commenter person{giver->login, ports.members.role_of(giver->login)};
    if (!rights_lacking(ports.repo, ports.members, person, pull.author, MergeCommand{.priority = priority}))
      highest = priority;
  }
  return highest.value_or(Priority::normal);
}

}  // namespace

std::optional<Situation> read_entry(const QueuePorts& ports, const queue::Entry& entry) {
  try {
    return read_situation(ports, entry.pull);
  } catch (const forge::Refused& refusal) {
    ports.repo.write([&](const Transaction& tx) { end_entry(ports.repo, tx, entry, could_not_go_on(refusal.what())); });
    return std::nullopt;
  }
}

Judgement judge_entry(const QueuePorts& ports, const queue::Entry& entry, const Situation& situation) {
  return judge(situation, merge_of(ports.repo, entry.pull).value().options_in_force(), ports.repo.now());
}

std::optional<Situation> assess_entry(const QueuePorts& ports, const queue::Queue& queue, const queue::Entry& entry,
                                      Facts facts) {
  if (facts == Facts::remembered) {
    auto recalled = recall_situation(ports, entry.pull);
    if (recalled && recalled->target_tip == queue.tip && stays_queued(ports, entry, *recalled, facts)) return recalled;
  }
  auto situation = read_entry(ports, entry);
  // After the facts, so that they cannot show a landing of which we do not know.
  settle_doubts(ports.landing, queue.branch);
  if (!situation || !stays_queued(ports, entry, *situation, Facts::fresh)) return std::nullopt;
  return situation;
}

std::vector<int> issues_fixed_by(const Situation& situation) {
  std::vector<int> issues;
  for (const auto& layer : situation.layers) std::ranges::copy(layer.comparison.fixes, std::back_inserter(issues));
  return issues;
}

void sort_entry(const QueuePorts& ports, const queue::LaneMap& lanes, const queue::Queue& queue, queue::Entry entry) {
  if (const auto situation = assess_entry(ports, queue, entry)) {
    entry.pulls.clear();
    entry.lanes = {};
    entry.fixes = issues_fixed_by(*situation);
    for (const auto& layer : situation->layers) {
      entry.pulls.push_back(layer.facts.pull.number);
      entry.lanes.add(layer.facts.files.empty() ? queue::Lanes{.all = true} : lanes.lanes_of(layer.facts.files));
    }
    const auto asked = merge_of(ports.repo, entry.pull).value().priority;
    entry.priority = asked ? *asked : priority_by_labels(ports, situation->pull());
  }
  ports.repo.write([&](const Transaction& tx) { store::save_sorting(tx.db, tx.repo, entry); });
}

void end_entry(const Repo& repo, const Transaction& tx, const queue::Entry& entry, const std::string& why) {
  apply_event(repo, tx, entry.pull, MergeBroke{entry.serial, why});
}

void release_entry(const Transaction& tx, const queue::Entry& entry) {
  store::save_hold(tx.db, tx.repo, entry, std::nullopt);
  store::note_queued_change(tx.db, tx.repo, entry.pull);
}

}  // namespace mergebot::engine
