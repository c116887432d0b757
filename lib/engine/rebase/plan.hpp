#pragma once

#include <string>
#include <variant>

#include "core/rebase/rebase_messages.hpp"
#include "engine/context.hpp"
#include "store/remarks.hpp"

/// Decides whether a rebase can be done, and builds its commits in the mirror. Nothing is pushed.
namespace mergebot::engine {

struct RebaseNotNeeded {};
using RebasePlan = std::variant<Rebase, RebaseNotNeeded, messages::RebaseRefusal>;

[[nodiscard]] SharedBranches shared_branches(const Context& context);

/// `pull` is as the forge has just given it, and `remark` holds the command.
[[nodiscard]] RebasePlan plan_rebase(const Context& context, const store::Remark& remark, const Pull& pull,
                                     const std::string& onto);

/// Why the command must not rewrite this PR, whatever its branch and commits are.
[[nodiscard]] Strings objections_to_rebasing(const Context& context, const store::Remark& remark, const Pull& pull);

}  // namespace mergebot::engine
