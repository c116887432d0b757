#pragma once

#include <string>

#include "engine/features/catch_up/ports.hpp"

namespace mergebot::engine {

/// Finds what webhooks missed in one repository, and schedules itself again. While nothing changes, its requests stay
/// the same, so GitHub answers "not modified" and charges nothing until the token is renewed. See also Pulses.
struct CatchUp {
  static constexpr Kind kind{.name = "catch_up", .lane = {"catch_up"}};
};

/// Fetches the branch's tip ahead of need, follows the policy's files, and settles doubts.
struct SyncBranch {
  static constexpr Kind kind{.name = "sync_branch", .lane = branch_lane};
  std::string branch;
  void fields(auto& each) { each("branch", branch); }
};

/// Lists the PRs that were open before the bot came, for the pages.
struct FindOpenPulls {
  static constexpr Kind kind{
      .name = "find_open_pulls", .lane = CatchUp::kind.lane, .urgency = forge::Urgency::cosmetic};
};

[[nodiscard]] Duties<CatchUpPorts> catch_up_duties();

}  // namespace mergebot::engine
