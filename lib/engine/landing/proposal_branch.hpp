#pragma once

#include "engine/landing/ports.hpp"
#include "engine/repo/run.hpp"

/// Deletes the branch of a revert or cherry-pick once its PR has landed.
namespace mergebot::engine {

[[nodiscard]] Duties<LandingPorts> proposal_branch_duties();

/// This PR, which need not be one of the bot's, has been closed or has landed.
void look_at_proposal_branch(const Transaction& tx, int number);

}  // namespace mergebot::engine
