#pragma once

#include "core/queue/lineup.hpp"
#include "engine/features/queue/ports.hpp"

namespace mergebot::engine {

/// Puts an entry whose landing was cut short back in the line. Call it once the doubts are settled.
void resume_after_landing(const QueuePorts& ports, const queue::Entry& entry);

/// Lands a candidate that has passed, if on fresh facts its checks have still passed, each of its PRs passes the gate,
/// and their heads give, within their lanes, the tree that was tested. Whoever fails that leaves or is tested again.
/// False unless all of it has landed.
[[nodiscard]] bool land_candidate(const QueuePorts& ports, const queue::LaneMap& lanes, const queue::Lineup& lineup,
                                  const queue::Contender& candidate);

}  // namespace mergebot::engine
