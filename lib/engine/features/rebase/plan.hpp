#pragma once

#include <string>
#include <variant>

#include "core/rebase/rebase_messages.hpp"
#include "engine/facts/ports.hpp"
#include "store/remarks.hpp"

/// Decides whether a rebase can be done, and builds its commits in the mirror. Nothing is pushed.
namespace mergebot::engine {

struct RebaseNotNeeded {};
using RebasePlan = std::variant<Rebase, RebaseNotNeeded, messages::RebaseRefusal>;

[[nodiscard]] SharedBranches shared_branches(const FactPorts& ports);

/// Adds to `rebase`, which says where to, the move of an ordinary PR's branch.
[[nodiscard]] RebasePlan plan_branch_rebase(const FactPorts& ports, const Pull& pull, Rebase rebase,
                                            const Sha& base_tip);

/// Why the command must not rewrite this PR, whatever its branch and commits are.
[[nodiscard]] Strings objections_to_rebasing(const FactPorts& ports, const store::Remark& remark, const Pull& pull);

}  // namespace mergebot::engine
