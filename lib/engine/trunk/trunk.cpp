#include "engine/trunk/trunk.hpp"

namespace mergebot::engine {

Feature trunk_feature() { return {}; }

}  // namespace mergebot::engine
