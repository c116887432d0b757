#pragma once

#include "engine/commands.hpp"
#include "engine/features.hpp"

namespace mergebot::engine {

[[nodiscard]] Feature cherry_pick_feature();

void run_cherry_pick(Context& context, const Invocation& invocation, const CherryPickCommand& command);

}  // namespace mergebot::engine
