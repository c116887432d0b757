#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/model/pull.hpp"

/// What reverts and cherry-picks share.
namespace mergebot {

/// The part of a branch's history that one PR brought.
struct LandedChange {
  Sha before;                // the first parent of the oldest commit
  std::vector<Sha> commits;  // oldest first; more than one only after a rebase
  bool is_merge = false;

  /// How `git revert` and `git cherry-pick` are told of it.
  [[nodiscard]] std::string git_arguments() const;
};

/// One line that, in a commit message or a description, closes no issue and skips no CI.
[[nodiscard]] std::string inert_line(std::string_view text, std::size_t max_bytes);

/// A code block that starts `new_branch` at the tip of `base`, and then runs `commands`.
[[nodiscard]] std::string steps_by_hand(std::string_view base, std::string_view new_branch, const Strings& commands);

}  // namespace mergebot
