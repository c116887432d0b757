#include "engine/features/queue/building.hpp"

#include <algorithm>
#include <utility>

#include "base/errors.hpp"
#include "core/queue/ruling.hpp"
#include "engine/facts/reading.hpp"
#include "engine/landing/base_branch.hpp"
#include "engine/landing/commits.hpp"
#include "engine/repo/merges.hpp"
#include "store/merges.hpp"
#include "store/pulls.hpp"
#include "store/queues.hpp"

namespace mergebot::engine {
namespace {

/// False if the merge has ended, or if remembered facts suggest that it should.
bool stays_queued(const QueuePorts& ports, const queue::Entry& entry, const Assessed& assessed) {
  return ports.repo.write([&](const Transaction& tx) {
    const auto decision = apply_event(ports.repo, tx, entry.pull, assessed);
    return decision.effects.empty() && decision.merge && decision.merge->in_queue() &&
           decision.merge->serial == entry.serial;
  });
}

/// Such a head has the very tree that its commit on the tip will have, and CI has tested that tree.
bool head_needs_no_candidate(const QueuePorts& ports, const queue::Lineup& lineup, const Situation& situation) {
  const auto& pull = situation.pull();
  if (lineup.built != 0 || situation.layers.size() != 1 || pull.base != situation.target ||
      !queue::stands_for_a_candidate(pull, situation.own().facts.checks, ports.repo.settings())) {
    return false;
  }
  // A PR's CI tests its merge with the base, which may have been another one then.
  const bool retargeted =
      ports.repo.read([&](store::Db& db) { return !store::base_changes(db, ports.repo.id, pull.number).empty(); });
  return !retargeted && ports.mirror.is_ancestor(lineup.queue.tip, pull.head);
}

/// A commit that has been a candidate before carries that one's CI, so it is never made again.
Sha write_unused_commit(const QueuePorts& ports, const Layer& layer, const Strings& approvers, const Sha& parent) {
  for (auto time = ports.repo.now();; time += std::chrono::seconds(1)) {
    auto commit = write_squashed(ports.landing, layer, approvers, parent, time);
    if (!ports.repo.query(store::has_trial, commit)) return commit;
  }
}

queue::Entry held_entry(queue::Entry entry, const queue::Lineup& lineup, std::string why) {
  entry.commits.clear();
  entry.held_at = lineup.fingerprint();
  entry.place.held = std::move(why);
  return entry;
}

queue::Entry built_entry(const QueuePorts& ports, const queue::Lineup& lineup, const Situation& situation,
                         const Judgement& judgement) {
  auto entry = lineup.entry(lineup.built + 1);
  entry.parent = lineup.commit_at(lineup.built);
  entry.held_at = entry.place.held = "";
  entry.pulls.clear();
  std::vector<Sha> needed;
  for (const auto& layer : situation.layers) {
    entry.pulls.push_back(layer.facts.pull.number);
    needed.insert(needed.end(), {layer.change.placement.head, layer.change.placement.base_tip});
  }
  const auto ahead = lineup.pulls_in(lineup.built);
  if (const auto shared = std::ranges::find_first_of(entry.pulls, ahead); shared != entry.pulls.end()) {
    return held_entry(entry, lineup, queue::held_by_shared_pull(*shared));
  }
  if (!ports.mirror.fetch(needed)) throw TransientError("a commit that GitHub named cannot be fetched yet");
  for (std::size_t i = 0; i < situation.layers.size(); ++i) {
    const auto parent = i == 0 ? entry.parent : entry.commits.back();
    auto layer = situation.layers[i];
    layer.change = change_on(ports, layer, parent);
    if (layer.change.tree.empty()) return held_entry(entry, lineup, queue::held_by_conflict(layer.change.conflicts));
    if (layer.change.empty) return held_entry(entry, lineup, queue::held_as_empty());
    entry.commits.push_back(write_unused_commit(ports, layer, judgement.approvers[i], parent));
  }
  entry.tested_head = head_needs_no_candidate(ports, lineup, situation) ? situation.pull().head : "";
  return entry;
}

/// False if it takes fresh facts.
bool try_to_build(const QueuePorts& ports, const queue::Lineup& lineup, const Situation& situation, Facts facts) {
  const auto& entry = lineup.entry(lineup.built + 1);
  const auto judgement = judge(situation, merge_of(ports.repo, entry.pull).value().options, ports.repo.now());
  if (!stays_queued(ports, entry, {entry.serial, facts, situation.pinned(), situation.target, judgement.verdict})) {
    return false;
  }
  const auto built = built_entry(ports, lineup, situation, judgement);
  // What is in its way may have landed by now, and then it is for the gate to say so.
  const bool gate_is_behind = lineup.built == 0 || situation.target_tip != lineup.queue.tip;
  const bool needs_fresh_facts = built.commits.empty() ? gate_is_behind : !built.tested_head.empty();
  if (needs_fresh_facts && facts == Facts::remembered) return false;
  ports.repo.write([&](const Transaction& tx) { store::update_queue_entry(tx.db, tx.repo, built); });
  return true;
}

}  // namespace

void build_next_entry(const QueuePorts& ports, const queue::Lineup& lineup) {
  const auto& entry = lineup.entry(lineup.built + 1);
  const auto recalled = recall_situation(ports.facts, entry.pull);
  if (recalled && try_to_build(ports, lineup, *recalled, Facts::remembered)) return;
  const auto situation = read_entry(ports, entry);
  settle_doubts(ports.landing, lineup.queue.branch);
  if (situation) try_to_build(ports, lineup, *situation, Facts::fresh);
}

Change change_on(const QueuePorts& ports, const Layer& layer, const Sha& parent) {
  const bool on_its_base = layer.facts.pull.base == layer.facts.target;
  return work_out_change(ports.mirror,
                         {layer.facts.pull.head, on_its_base ? parent : layer.change.placement.base_tip, parent});
}

std::optional<Situation> read_entry(const QueuePorts& ports, const queue::Entry& entry) {
  try {
    return read_situation(ports.facts, entry.pull);
  } catch (const forge::Refused& refusal) {
    ports.repo.write([&](const Transaction& tx) {
      apply_event(ports.repo, tx, entry.pull, MergeBroke{entry.serial, could_not_go_on(refusal.what())});
    });
    return std::nullopt;
  }
}

bool mirror_has(const QueuePorts& ports, const Sha& commit) {
  try {
    // Not fetch() first: it takes whatever it finds in the mirror for something that the forge has too.
    return ports.mirror.commit(commit).id == commit;
  } catch (const git::Failure&) {
    return ports.mirror.fetch({commit});
  }
}

}  // namespace mergebot::engine
