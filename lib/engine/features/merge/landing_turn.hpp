#pragma once

#include <string>

#include "engine/landing/ports.hpp"
#include "engine/repo/run.hpp"

namespace mergebot::engine {

/// Runs the gate on fresh facts in the target branch's lane and, if it passes, lands the PR and those below it, or
/// puts them in the queue.
struct Land {
  static constexpr Kind kind{.name = "land", .lane = branch_lane, .writes = true, .urgency = forge::Urgency::landing};
  int number = 0;
  std::string branch;
  void fields(auto& each) { each("branch", branch); }
};

Step take_turn_on_branch(const BranchPorts& ports, const Land& task, Run& run);

/// A fault that does not pass must not keep a merge going for ever. A landing in doubt is still settled afterwards.
[[nodiscard]] Instant deadline_of_landing(const Repo& repo, const Land& task, Instant failing_since);

}  // namespace mergebot::engine
