#pragma once

#include "core/queue/lineup.hpp"
#include "engine/features/queue/ports.hpp"

/// What a move of the base means for the queue.
namespace mergebot::engine {

/// Releases the entries that the old tip held in the lanes that have changed.
void follow_tip(const QueuePorts& ports, const queue::LaneMap& lanes, const queue::Lineup& lineup);

/// The queue itself has moved the base from its tip to `tip`, where those lanes have passed.
void note_own_landing(const QueuePorts& ports, const queue::Lineup& lineup, const Sha& tip, const queue::Lanes& proven);

/// Whether two commits or trees differ in other lanes at most.
[[nodiscard]] bool same_within(const QueuePorts& ports, const queue::LaneMap& map, const queue::Lanes& lanes,
                               const Sha& one, const Sha& other);

/// Keeps the candidate if what is left of it, put on the tip, is within its lanes what was tested. Otherwise drops it.
void check_against_tip(const QueuePorts& ports, const queue::LaneMap& lanes, const queue::Lineup& lineup,
                       const queue::Contender& candidate);

}  // namespace mergebot::engine
