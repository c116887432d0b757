#include "engine/labels/labels.hpp"

namespace mergebot::engine {

Feature labels_feature() { return {}; }

}  // namespace mergebot::engine
