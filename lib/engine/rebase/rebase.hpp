#pragma once

#include <optional>
#include <string>

#include "engine/commands.hpp"
#include "engine/features.hpp"
#include "engine/rebase/plan.hpp"
#include "store/rebases.hpp"

/// A rebase runs inside its command's task, so the PR's later commands wait for it.
namespace mergebot::engine {

[[nodiscard]] Feature rebase_feature();

void run_rebase(Context& context, const Invocation& invocation, const RebaseCommand& command);

/// What an earlier try of this task set out to push, unless that must be planned anew.
[[nodiscard]] std::optional<store::RecordedRebase> resume_rebase(const Context& context, const Invocation& invocation);
[[nodiscard]] store::RecordedRebase record_rebase(const Context& context, const Rebase& rebase, const Strings& ignored);

/// Pushes and reports the rebase, unless that is done. Returns why not, in Markdown, if the push is refused.
[[nodiscard]] std::optional<std::string> push_rebase(const Context& context, const Invocation& invocation,
                                                     store::RecordedRebase& recorded);

/// The forge can show a PR's old head for a moment after a push. While `head` may be that, throws TransientError.
void wait_while_head_lags(const Context& context, const store::RecordedRebase& recorded, int pull, const Sha& head);

[[nodiscard]] std::string describe_rebase_refusal(const Context& context, const messages::RebaseRefusal& refusal,
                                                  const std::string& onto);

}  // namespace mergebot::engine
