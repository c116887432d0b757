#pragma once

#include "engine/facts/ports.hpp"

/// A squash or a rebase lands copies of a PR's commits. A PR that was built on the originals then seems to git to bring
/// them again, and what it undid of them is lost in the merge.
namespace mergebot::engine {

struct LandedBelow {
  int stacked_on = 0;  // the landed PR whose branch was once this one's base

  // The rest is set if the PR still holds the originals of a landing.
  int pull = 0;
  Sha start;   // the last of them
  Sha commit;  // the landing
};

/// The PR's head and the tip of its base must have been fetched.
[[nodiscard]] LandedBelow find_landed_below(const FactPorts& ports, const Pull& pull, const Sha& base_tip);

/// Makes the lowest layer's change its own diff alone. If the forge shows and tests another, it has to be rebased.
void leave_out_landed_below(const FactPorts& ports, Situation& situation);

/// Set if the branch below a stacked PR was rewritten under it, so that its diff is no longer its own change.
[[nodiscard]] std::optional<Blocker> left_behind_by_base(const FactPorts& ports, const std::string& target,
                                                         const Layer& layer);

}  // namespace mergebot::engine
