#include "engine/signal/signal.hpp"

namespace mergebot::engine {

Feature signal_feature() { return {}; }

}  // namespace mergebot::engine
