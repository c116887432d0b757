#pragma once

#include <string>

#include "engine/landing/ports.hpp"
#include "engine/repo/run.hpp"

/// What follows from a revert that has reached its branch.
namespace mergebot::engine {

/// Finds out whether the bot's PR `number`, which holds reverts, has landed.
struct FollowRevertPull {
  static constexpr Kind kind{.name = "settle_reverts", .lane = branch_lane, .writes = true};
  int number = 0;
  std::string branch;
  void fields(auto& each) { each("branch", branch); }
};

[[nodiscard]] Duties<BranchPorts> revert_outcome_duties();

/// If this PR of the bot's has landed, records the reverts that it held. In the branch's lane.
void follow_revert_pull(const BranchPorts& ports, int number);

void tell_reverts(const Transaction& tx, const RevertConfirmed& news);
/// This PR has been closed, or has landed.
void look_at_revert_pull(const Transaction& tx, int number);

}  // namespace mergebot::engine
