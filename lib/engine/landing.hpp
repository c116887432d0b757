#pragma once

#include "engine/situation.hpp"
#include "store/landings.hpp"

namespace mergebot::engine {

/// Runs the gate on fresh facts in the target branch's lane and, if it passes, lands the PR and those below it, or
/// puts them in the queue.
extern const TaskKind land_task;

/// Writes the PR's one commit, with the tree of `layer.change`, into the mirror.
[[nodiscard]] Sha write_squashed(const Context& context, const Layer& layer, const Strings& approvers,
                                 const Sha& parent, Instant time);

/// The record of one layer's landing by a push, but for its commit.
[[nodiscard]] store::Landing landing_of_layer(const Situation& situation, std::size_t layer, Instant now);

/// Throws TransientError while a `cancel` is waiting for its turn, which a landing must not overtake.
void give_way_to_cancel(const Transaction& tx, int pull);

}  // namespace mergebot::engine
