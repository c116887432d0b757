#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mergebot {

enum class BlockerKind {
  closed,
  draft,
  conflict,
  empty_change,
  base_not_allowed,
  blocking_label,
  missing_label,
  freeze,
  title,
  submodule,
  invalid_rules,
  files,
  approval,
  changes_requested,
  check_failed,
  check_too_old,
  stack,
  outdated_command,
  withdrawn,  // it no longer meets the entry of `merge.auto` that started its merge
  // These pass with time:
  check_missing,  // a mandatory check, or any check at all, has not started
  check_pending,
  workflow_approval,
  in_doubt,  // the bot does not know yet whether one of its writes happened
  paused,
};

struct Blocker {
  BlockerKind kind = BlockerKind::closed;
  std::string cause;            // Markdown: a sentence, perhaps followed by lines of an indented list
  std::string next_step;        // Markdown; "@bot" stands for the bot's handle. May be empty for what passes with time
  bool needs_new_head = false;  // although its kind can usually be mended without one

  [[nodiscard]] bool passes_with_time() const { return kind >= BlockerKind::check_missing; }
  /// People can mend it without a new head: by a review, a label, an edit, a re-run or the end of a freeze.
  [[nodiscard]] bool mendable() const;
  bool operator==(const Blocker&) const = default;
};

/// A Markdown list of the blockers with their next steps, small enough for one comment.
[[nodiscard]] std::string describe_blockers(const std::vector<Blocker>& blockers, std::string_view handle);

}  // namespace mergebot
