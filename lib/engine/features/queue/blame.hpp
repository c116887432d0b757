#pragma once

#include <optional>
#include <vector>

#include "core/queue/lineup.hpp"
#include "engine/features/queue/ports.hpp"

/// Nobody leaves the queue for a failure that the tip has too.
namespace mergebot::engine {

/// Holds the entries of a failed batch that fails as the tip is known to, which saves splitting it. False if there is
/// no such batch.
[[nodiscard]] bool hold_batch_on_red_tip(const QueuePorts& ports, const queue::Lineup& lineup);

/// For a failed candidate of one entry: the entry leaves, or is held, or the tip is put under test. If none of that can
/// happen yet, returns until when the tip's result is waited for.
[[nodiscard]] std::optional<Instant> settle_blame(const QueuePorts& ports, const queue::Lineup& lineup,
                                                  const queue::Contender& candidate);

/// The held entries whose red tip has passed after all.
[[nodiscard]] std::vector<queue::Entry> held_by_recovered_tip(const QueuePorts& ports, const queue::Lineup& lineup);

}  // namespace mergebot::engine
