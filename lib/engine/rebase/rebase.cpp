#include "engine/rebase/rebase.hpp"

namespace mergebot::engine {

Feature rebase_feature() { return {}; }

void run_rebase(Context& context, const Invocation& invocation, const RebaseCommand& /*command*/) {
  refuse(context, invocation, "This release cannot run `rebase` yet, so nothing was done.");
}

}  // namespace mergebot::engine
