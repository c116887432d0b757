#pragma once

#include "engine/features/cherry_pick/ports.hpp"
#include "engine/repo/replies.hpp"

namespace mergebot::engine {

Step run_cherry_pick(const CherryPickPorts& ports, const Invocation& invocation, const CherryPickCommand& command);

}  // namespace mergebot::engine
