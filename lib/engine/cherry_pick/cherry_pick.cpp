#include "engine/cherry_pick/cherry_pick.hpp"

namespace mergebot::engine {

Feature cherry_pick_feature() { return {}; }

void run_cherry_pick(Context& context, const Invocation& invocation, const CherryPickCommand& /*command*/) {
  refuse(context, invocation, "This release cannot run `cherry-pick` yet, so nothing was done.");
}

}  // namespace mergebot::engine
