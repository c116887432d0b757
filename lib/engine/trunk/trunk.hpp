#pragma once

#include "engine/features.hpp"

namespace mergebot::engine {

[[nodiscard]] Feature trunk_feature();

}  // namespace mergebot::engine
