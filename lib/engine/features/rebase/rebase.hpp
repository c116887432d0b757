#pragma once

#include <optional>
#include <string>

#include "engine/features/rebase/plan.hpp"
#include "engine/repo/replies.hpp"
#include "store/rebases.hpp"

/// A rebase runs inside its command's task, so the PR's later commands wait for it.
namespace mergebot::engine {

/// `pull` is as the forge has just given it, and `remark` holds the command.
[[nodiscard]] RebasePlan plan_rebase(const FactPorts& ports, const store::Remark& remark, const Pull& pull,
                                     const std::string& onto);

Step run_rebase(const FactPorts& ports, const Invocation& invocation, const RebaseCommand& command);

/// What an earlier try of this task set out to push, unless that must be planned anew.
[[nodiscard]] std::optional<store::RecordedRebase> resume_rebase(const FactPorts& ports, const Invocation& invocation);
[[nodiscard]] store::RecordedRebase record_rebase(const FactPorts& ports, const Invocation& invocation,
                                                  const Rebase& rebase, const Strings& ignored);

/// Pushes and reports the rebase, unless that is done. Returns why not, in Markdown, if the push is refused.
[[nodiscard]] std::optional<std::string> push_rebase(const FactPorts& ports, const Invocation& invocation,
                                                     store::RecordedRebase& recorded);

/// The forge can show a PR's old head for a moment after a push, and a merge must not pin that.
[[nodiscard]] bool head_lags_behind_rebase(const FactPorts& ports, int pull);

[[nodiscard]] std::string describe_rebase_refusal(const FactPorts& ports, int number,
                                                  const messages::RebaseRefusal& refusal, const std::string& onto);

}  // namespace mergebot::engine
