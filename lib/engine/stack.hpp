#pragma once

#include <string>
#include <vector>

#include "engine/context.hpp"

namespace mergebot::engine {

/// What `merge` on a PR would land, and where. An ordinary PR is a stack of one, onto its base.
struct Stack {
  std::vector<Pull> pulls;  // those that have yet to land, lowest first; the PR itself is last
  int landed_below = 0;     // the PR just below the lowest, if that one has landed
  std::string target;
  std::optional<Blocker> problem;
};

[[nodiscard]] Stack find_stack(const Context& context, const Pull& pull);

}  // namespace mergebot::engine
