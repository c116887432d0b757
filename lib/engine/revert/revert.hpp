#pragma once

#include "engine/commands.hpp"
#include "engine/features.hpp"

namespace mergebot::engine {

[[nodiscard]] Feature revert_feature();

void run_revert(Context& context, const Invocation& invocation, const RevertCommand& command);

}  // namespace mergebot::engine
