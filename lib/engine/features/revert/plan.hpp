#pragma once

#include <string>
#include <vector>

#include "core/revert/revert.hpp"
#include "engine/landing/ports.hpp"
#include "store/landings.hpp"
#include "store/reverts.hpp"

namespace mergebot::engine {

/// The commits that undo a landing and those stacked above it. They are in the mirror, and nowhere else yet.
struct RevertPlan {
  store::Landing landing;              // of the PR that the order names
  std::vector<RevertedPull> pulls;     // the top of the stack first
  std::vector<store::Revert> reverts;  // one for each of `pulls`, each on top of the one before
  std::string refusal;                 // Markdown; if it is not empty, the rest is not to be used
};

/// Builds on the branch's tip. A landing that only the forge knew of is recorded on the way.
[[nodiscard]] RevertPlan plan_revert(const BranchPorts& ports, const RevertOrder& order, std::int64_t request,
                                     const Pull& pull, const store::Landing& landing);

}  // namespace mergebot::engine
