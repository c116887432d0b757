#pragma once

#include "engine/landing/ports.hpp"
#include "engine/repo/run.hpp"

/// Starts the merges that `merge.auto` asks for.
namespace mergebot::engine {

[[nodiscard]] Duties<BranchPorts> auto_merge_duties();

/// Something about this PR has changed or, for 0, the settings have.
void consider_auto_merge(const Transaction& tx, int pull);

}  // namespace mergebot::engine
