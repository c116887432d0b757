#pragma once

#include "engine/features.hpp"

namespace mergebot::engine {

[[nodiscard]] Feature signal_feature();

}  // namespace mergebot::engine
