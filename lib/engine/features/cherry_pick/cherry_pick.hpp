#pragma once

#include "engine/landing/ports.hpp"
#include "engine/repo/replies.hpp"

namespace mergebot::engine {

Step run_cherry_pick(const BranchPorts& ports, const Invocation& invocation, const CherryPickCommand& command);

}  // namespace mergebot::engine
