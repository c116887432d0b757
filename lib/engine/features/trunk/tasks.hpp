#pragma once

#include <cstdint>
#include <string>

#include "engine/repo/transaction.hpp"

namespace mergebot::engine {

/// Whatever writes the history, or decides on it, takes turns here.
constexpr Lane trunk_lane{"trunk"};

/// Brings the list of commits up to the stored tip.
struct FollowTrunk {
  static constexpr Kind kind{.name = "follow_trunk", .lane = trunk_lane};
};

/// Takes its stored CI into the history.
struct RecordTrunkCommit {
  static constexpr Kind kind{.name = "record_trunk_commit", .lane = trunk_lane};
  Sha sha;
  void fields(auto& each) { each("sha", sha); }
};

/// Judges the recent commits under new settings.
struct RejudgeTrunk {
  static constexpr Kind kind{.name = "rejudge_trunk", .lane = trunk_lane};
};

/// Asks the forge for its CI.
struct LookAtTrunkCommit {
  static constexpr Kind kind{
      .name = "look_at_trunk_commit", .lane = {"trunk_looks"}, .urgency = forge::Urgency::cosmetic};
  Sha sha;
  void fields(auto& each) { each("sha", sha); }
};

struct ReadTrunkLogs {
  static constexpr Kind kind{.name = "read_trunk_logs", .lane = {"trunk_logs"}, .urgency = forge::Urgency::cosmetic};
  Sha sha;
  void fields(auto& each) { each("sha", sha); }
};

/// Finds the PRs behind the breakages, suggests or asks for reverts, and has the tracking issue updated.
struct AssessTrunk {
  static constexpr Kind kind{.name = "assess_trunk", .lane = trunk_lane};
};

struct RerunOnTrunk {
  static constexpr Kind kind{.name = "rerun_on_trunk", .lane = {"trunk_reruns"}, .writes = true};
  int number = 0;
  Sha sha;
  std::int64_t run = 0;
  void fields(auto& each) {
    each("sha", sha);
    each("run", run);
  }
};

/// Opens, edits or closes the one issue about a red default branch.
struct TrackRedTrunk {
  static constexpr Kind kind{
      .name = "track_red_trunk", .lane = {"trunk_issue"}, .writes = true, .urgency = forge::Urgency::cosmetic};
};

/// Creates or fast-forwards the stable branch at the newest green commit.
struct AdvanceStableBranch {
  static constexpr Kind kind{.name = "advance_stable_branch", .lane = branch_lane, .writes = true};
  std::string branch;
  void fields(auto& each) { each("branch", branch); }
};

/// Does nothing unless there is a stable branch to move.
inline void schedule_stable_branch(const Settings& settings, const Transaction& tx) {
  const auto& name = settings.trunk.stable_branch;
  if (name && settings.mode != BotMode::observe) tx.schedule(AdvanceStableBranch{*name});
}

}  // namespace mergebot::engine
