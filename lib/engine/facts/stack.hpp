#pragma once

#include <string>
#include <vector>

#include "engine/facts/ports.hpp"

namespace mergebot::engine {

/// What `merge` on a PR would land, and where. An ordinary PR is a stack of one, onto its base.
struct Stack {
  std::vector<Pull> pulls;  // those that have yet to land, lowest first; the PR itself is last
  int landed_below = 0;     // the PR just below the lowest, if that one has landed
  Sha commit_below;         // its landing, in a plain stack
  std::string target;
  std::optional<Blocker> problem;
  bool in_doubt = false;  // whether a PR below has been reverted
};

/// Whether PRs have been merged into it, which makes it a branch to build on and no one PR's own.
[[nodiscard]] bool is_long_lived(const FactPorts& ports, const std::string& branch);

[[nodiscard]] Stack find_stack(const FactPorts& ports, const Pull& pull);

}  // namespace mergebot::engine
