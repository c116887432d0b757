#pragma once

#include <map>
#include <optional>

#include "core/model/pull.hpp"
#include "git/mirror.hpp"

/// What git knows about a PR. The commits must have been fetched.
namespace mergebot::engine {

/// Where a PR's change would go.
struct Placement {
  Sha head;
  Sha base_tip;
  /// The target's tip, or the tree that the PRs below would leave; empty if one of those conflicts.
  Sha onto;
  /// The landing of the PR whose branch is still the base. A head that has it was rebased onto the target.
  Sha landed_below;
  Sha start;  // where its diff starts, if that is not for git to say

  bool operator==(const Placement&) const = default;
};

struct Change {
  Placement placement;
  Sha merge_base;  // where its diff starts; empty if the head and the base share no history
  Sha tree;        // what landing it would leave; empty if it cannot land
  Strings files;
  Strings submodules;
  Strings conflicts;
  bool empty = false;
  std::map<std::pair<Sha, Sha>, bool> same_as;  // see is_same_change()
};

[[nodiscard]] Change work_out_change(git::Mirror& mirror, const Placement& placement);

/// Whether landing `head`, as it looked against a base whose tip was `base_tip`, would leave the same tree. This
/// fetches both, and remembers the answer in `change`.
[[nodiscard]] bool is_same_change(git::Mirror& mirror, Change& change, const Sha& head, const Sha& base_tip);

}  // namespace mergebot::engine
