#pragma once

#include "engine/app/wiring.hpp"

/// From a comment to the feature that runs each of its commands.
namespace mergebot::engine {

[[nodiscard]] Duties<Wiring> command_duties();

}  // namespace mergebot::engine
