#pragma once

#include "engine/landing/ports.hpp"
#include "engine/repo/run.hpp"

/// Cherry-picks that the labels of `labels.backport` ask for.
namespace mergebot::engine {

[[nodiscard]] Duties<BranchPorts> backport_duties();

/// The PR has landed, or has got a label since.
void look_for_backports(const Transaction& tx, int pull);

}  // namespace mergebot::engine
