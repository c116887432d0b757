#pragma once

#include "engine/repo/transaction.hpp"

namespace mergebot::engine {

/// Passes an event to each part of the engine that must hear of it.
void route(const Transaction& tx, const Event& event);

}  // namespace mergebot::engine
