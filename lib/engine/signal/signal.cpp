#include "engine/signal/signal.hpp"

namespace mergebot::engine {

Feature signal_feature() { return {}; }

std::string lost_signal(const Context&, const Pull&, const Sha&, const CiReport&, const CiReport&) { return {}; }

}  // namespace mergebot::engine
