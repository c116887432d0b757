#pragma once

#include "engine/features.hpp"

namespace mergebot::engine {

[[nodiscard]] Feature labels_feature();

}  // namespace mergebot::engine
