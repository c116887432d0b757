#include "engine/revert/revert.hpp"

namespace mergebot::engine {

Feature revert_feature() { return {}; }

void run_revert(Context& context, const Invocation& invocation, const RevertCommand& /*command*/) {
  refuse(context, invocation, "This release cannot run `revert` yet, so nothing was done.");
}

}  // namespace mergebot::engine
