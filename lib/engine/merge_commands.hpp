#pragma once

#include "engine/commands.hpp"
#include "engine/situation.hpp"

namespace mergebot::engine {

void run_merge(Context& context, const Invocation& invocation, const MergeCommand& command);
/// Writes the verdict to the audit log, and does nothing else.
void observe_merge(Context& context, const Invocation& invocation, const MergeCommand& command);
void run_cancel(Context& context, const Invocation& invocation);
void run_status(Context& context, const Invocation& invocation);

/// Why `remark` cannot have been about the PR as it is now, if it cannot.
[[nodiscard]] std::optional<Blocker> outdated(const Context& context, const store::Remark& remark, const Pull& pull);

}  // namespace mergebot::engine
