#include "engine/features/queue/tip.hpp"

#include "engine/features/queue/building.hpp"
#include "engine/features/queue/sorting.hpp"
#include "engine/features/queue/tasks.hpp"

namespace mergebot::engine {
namespace {

void release_from_red_tip(const Transaction& tx, const queue::Lineup& lineup, const queue::Lanes& changed) {
  for (const auto& entry : lineup.held) {
    if (!entry.hold.value().red_commit.empty() && entry.lanes.overlap(changed)) release_entry(tx, entry);
  }
}

/// A commit or a tree; empty if they conflict.
Sha replay(git::Mirror& mirror, const std::vector<queue::Step>& steps, Sha onto) {
  for (const auto& step : steps) {
    onto = onto == step.parent ? step.commit : mirror.apply(step.parent, onto, step.commit).tree;
    if (onto.empty()) break;
  }
  return onto;
}

}  // namespace

void follow_tip(const QueuePorts& ports, const queue::LaneMap& lanes, const queue::Lineup& lineup) {
  const auto& former = lineup.queue.followed_tip;
  const auto& tip = lineup.queue.tip;
  const auto changed = !former.empty() && ports.mirror.is_ancestor(former, tip)
                           ? lanes.lanes_of(paths_between(ports.mirror, former, tip))
                           : queue::Lanes{.all = true};
  ports.repo.write([&](const Transaction& tx) {
    release_from_red_tip(tx, lineup, changed);
    change_queue(tx, lineup.queue.branch, [&](queue::Queue& known) {
      known.followed_tip = tip;
      known.unproven.add(changed);
    });
  });
}

void note_own_landing(const QueuePorts& ports, const queue::Lineup& lineup, const Sha& tip,
                      const queue::Lanes& proven) {
  ports.repo.write([&](const Transaction& tx) {
    release_from_red_tip(tx, lineup, proven);
    change_queue(tx, lineup.queue.branch, [&](queue::Queue& known) {
      known.tip = known.followed_tip = tip;
      known.unproven = queue::without(known.unproven, proven, ports.repo.settings().queue);
      known.last_blamed.clear();
    });
  });
}

bool same_within(const QueuePorts& ports, const queue::LaneMap& map, const queue::Lanes& lanes, const Sha& one,
                 const Sha& other) {
  return one == other || !map.lanes_of(paths_between(ports.mirror, one, other)).overlap(lanes);
}

void check_against_tip(const QueuePorts& ports, const queue::LaneMap& lanes, const queue::Lineup& lineup,
                       const queue::Contender& candidate) {
  auto trial = candidate.trial;
  const auto would_land = replay(ports.mirror, candidate.steps, lineup.queue.tip);
  const bool good =
      !would_land.empty() && same_within(ports, lanes, lineup.lanes_of(candidate.members), would_land, trial.commit);
  trial.checked_on = lineup.ground_of(candidate);
  trial.refused_since = {};
  ports.repo.write(
      [&](const Transaction& tx) { good ? store::update_trial(tx.db, tx.repo, trial) : drop_trial(tx, trial); });
}

}  // namespace mergebot::engine
