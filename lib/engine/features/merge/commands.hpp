#pragma once

#include <optional>

#include "core/merge/machine.hpp"
#include "engine/landing/ports.hpp"
#include "engine/repo/replies.hpp"

namespace mergebot::engine {

struct AskedMerge {
  Pull pull;
  MergeRequested request;
};

/// Reads afresh what the command would land, and judges it. With `ignored`, those checks stand in for the ones that are
/// failing now.
[[nodiscard]] AskedMerge request_for(const BranchPorts& ports, const Invocation& invocation,
                                     const MergeCommand& command, const std::optional<Strings>& ignored = std::nullopt);
/// Starts the merge, or refuses it.
Step ask_for_merge(const BranchPorts& ports, const Invocation& invocation, MergeRequested request);

/// Writes the verdict to the audit log, and does nothing else.
Step observe_merge(const BranchPorts& ports, const Invocation& invocation, const MergeCommand& command);
Step run_cancel(const BranchPorts& ports, const Invocation& invocation);
Step run_status(const BranchPorts& ports, const Invocation& invocation);

}  // namespace mergebot::engine
