#pragma once

#include "engine/features.hpp"

/// The merge queue. core/queue decides; this folder builds, pushes, watches and lands.
namespace mergebot::engine {

[[nodiscard]] Feature queue_feature();

/// Keeps the queue's rows in step with a merge that has just changed.
void update_queue(const Transaction& tx, int pull, const std::optional<Merge>& before, const Merge& after);

}  // namespace mergebot::engine
