#pragma once

#include "git/access.hpp"

/// Merges without a work tree.
namespace mergebot::git {

[[nodiscard]] MergedTree merge_commits(const Access& access, const Id& ours, const Id& theirs);
[[nodiscard]] MergedTree apply_change(const Access& access, const Id& base, const Id& ours, const Id& theirs);

}  // namespace mergebot::git
