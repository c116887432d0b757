#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/checks/merge_options.hpp"
#include "core/gate/freezes.hpp"
#include "core/rules/facts.hpp"
#include "core/rules/standing.hpp"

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

struct Verdict {
  std::vector<Blocker> blockers;      // all of them, the most important first
  std::string rule;                   // the first rule that passes, or else the closest
  Strings approvers;                  // whose approvals count
  Strings skipped;                    // Markdown-free names of the checks, labels and freeze that -f or -i passed over
  Strings tolerated;                  // failed checks that diagnosis showed to be unrelated
  std::optional<Instant> changes_at;  // when the calendar next begins or ends a freeze
  std::map<int, Strings> approvers_in_stack;  // of each PR that would land, by number

  [[nodiscard]] Readiness readiness() const;
};

/// "ready", "waiting", "blocked".
[[nodiscard]] std::string_view name_of(Readiness readiness);

/// The one decision on whether a PR may land.
[[nodiscard]] Verdict evaluate(const PullFacts& facts, const Policy& policy, const MergeOptions& options, Instant now);

/// The names that `merge -i` would ignore now.
[[nodiscard]] Strings ignorable_failures(const PullFacts& facts, const Policy& policy, bool may_ignore_mandatory);

/// A Markdown list of the blockers with their next steps, small enough for one comment.
[[nodiscard]] std::string describe_blockers(const std::vector<Blocker>& blockers, std::string_view handle);

}  // namespace mergebot
