#pragma once

#include "engine/features/trunk/ports.hpp"
#include "engine/features/trunk/tasks.hpp"

namespace mergebot::engine {

Step track_red_trunk(const TrunkPorts& ports, const TrackRedTrunk& task, Run& run);

}  // namespace mergebot::engine
