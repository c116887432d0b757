#pragma once

#include "engine/landing/ports.hpp"
#include "engine/repo/run.hpp"

namespace mergebot::engine {

struct QueuePorts : BranchPorts {
  forge::CiControl& control;
  Duration reconcile_interval;
};

}  // namespace mergebot::engine
