#pragma once

#include <string>
#include <vector>

#include "engine/facts/ports.hpp"

namespace mergebot::engine {

/// What `merge` on a PR would land, and where. An ordinary PR is a stack of one, onto its base.
struct Stack {
  std::vector<Pull> pulls;  // those that have yet to land, lowest first; the PR itself is last
  int landed_below = 0;     // the PR just below the lowest, if that one has landed
  std::string target;
  std::optional<Blocker> problem;
  bool in_doubt = false;  // whether a PR below has been reverted
};

[[nodiscard]] Stack find_stack(const FactPorts& ports, const Pull& pull);

}  // namespace mergebot::engine
