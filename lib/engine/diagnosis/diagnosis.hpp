#pragma once

#include "engine/commands.hpp"
#include "engine/features.hpp"

namespace mergebot::engine {

[[nodiscard]] Feature diagnosis_feature();

void run_drci(Context& context, const Invocation& invocation, const DrciCommand& command);
void run_retry(Context& context, const Invocation& invocation, const RetryCommand& command);

}  // namespace mergebot::engine
