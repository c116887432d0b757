#pragma once

#include "engine/features/rebase/plan.hpp"

namespace mergebot::engine {

/// Adds to `rebase`, which says where to, the moves of the `base`, `head` and `orig` branches of `top` and of the open
/// PRs below it. As when ghstack itself submits, only the `orig` branches are rewritten.
[[nodiscard]] RebasePlan plan_ghstack_rebase(const FactPorts& ports, const store::Remark& remark, const Pull& top,
                                             Rebase rebase);

}  // namespace mergebot::engine
