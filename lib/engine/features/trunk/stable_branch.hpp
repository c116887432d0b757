#pragma once

#include "engine/features/trunk/ports.hpp"
#include "engine/features/trunk/tasks.hpp"

namespace mergebot::engine {

Step advance_stable_branch(const TrunkPorts& ports, const AdvanceStableBranch& task, Run& run);

}  // namespace mergebot::engine
