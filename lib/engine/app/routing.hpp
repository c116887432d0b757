#pragma once

#include "engine/repo/transaction.hpp"

namespace mergebot::engine {

/// The PR whose new state the event tells of, if any.
[[nodiscard]] const Pull* changed_pull(const Event& event);

/// Passes an event to each part of the engine that must hear of it.
void route(const Transaction& tx, const Event& event);

}  // namespace mergebot::engine
