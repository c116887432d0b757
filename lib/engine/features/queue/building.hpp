#pragma once

#include "core/queue/lineup.hpp"
#include "engine/features/queue/ports.hpp"

/// Turns the queue's entries into commits.
namespace mergebot::engine {

/// Puts the first entry that has no commits on top of the others. Failing that, it is held, or its merge ends.
void build_next_entry(const QueuePorts& ports, const queue::Lineup& lineup);

/// The PR's change as it would be on `parent`, a commit of the queue.
[[nodiscard]] Change change_on(const QueuePorts& ports, const Layer& layer, const Sha& parent);

/// Like read_situation(), but if the forge refuses to show the PR, that ends its merge and nobody else's.
[[nodiscard]] std::optional<Situation> read_entry(const QueuePorts& ports, const queue::Entry& entry);

/// Fetches it if need be. False if the mirror has lost a commit that the forge does not have either.
[[nodiscard]] bool mirror_has(const QueuePorts& ports, const Sha& commit);

}  // namespace mergebot::engine
