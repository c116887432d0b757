#pragma once

#include "engine/commands.hpp"
#include "engine/features.hpp"

namespace mergebot::engine {

[[nodiscard]] Feature rebase_feature();

void run_rebase(Context& context, const Invocation& invocation, const RebaseCommand& command);

}  // namespace mergebot::engine
