#pragma once

#include "core/queue/lineup.hpp"
#include "engine/features/queue/ports.hpp"

namespace mergebot::engine {

/// Moves the branch to the passed candidate of that length, if on fresh facts its checks have still passed, each of
/// its PRs passes the gate, and its trees are what their heads give. Whoever fails that leaves or is built again.
/// False if it did not land.
[[nodiscard]] bool fast_forward(const QueuePorts& ports, const queue::Lineup& lineup, int length);

}  // namespace mergebot::engine
