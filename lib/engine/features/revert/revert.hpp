#pragma once

#include "engine/landing/ports.hpp"
#include "engine/repo/replies.hpp"

/// From the wish for a revert to its push, or to a PR that holds it.
namespace mergebot::engine {

[[nodiscard]] Duties<BranchPorts> revert_duties();

Step run_revert(const Invocation& invocation, const RevertCommand& command);

void tell_reverts(const Transaction& tx, const RevertWanted& wanted);
/// Undoes a landing that the forge put on another base than the one approved.
void tell_reverts(const Transaction& tx, const LandingConfirmed& news);
void tell_reverts(const Transaction& tx, const PolicyChanged& news);

}  // namespace mergebot::engine
