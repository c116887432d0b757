#pragma once

#include "demo/stage.hpp"

namespace mergebot::demo {

/// Throws if a step does not happen.
void play_acts(Stage& stage);

void queue_with_a_bad_pull(Stage& stage);

/// Takes orders from the terminal until /quit or the end of input.
void hand_over(Stage& stage);

}  // namespace mergebot::demo
