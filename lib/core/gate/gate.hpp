#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/checks/checks.hpp"
#include "core/checks/merge_options.hpp"
#include "core/model/people.hpp"
#include "core/model/pull.hpp"
#include "core/model/rule.hpp"
#include "core/model/settings.hpp"

namespace mergebot {

/// What the admins have decided for a repository.
struct Policy {
  Rules rules;
  std::string rules_error;  // why the rules file on the default branch cannot be read; then nothing passes
  Settings settings;
};

/// How the change that a review judged relates to the one that would land.
enum class ReviewedChange { current, same, different };

struct Opinion {
  Review review;
  ReviewedChange change = ReviewedChange::current;
};

struct PullFacts {
  Pull pull;
  std::string default_branch;
  std::string target;             // the branch it would land on: its base, or the base of its stack
  Strings files;                  // every changed path, with both names of a renamed file
  Strings submodules;             // the changed paths that are submodules
  Strings conflicts;              // paths that do not merge into the target
  bool changes_nothing = false;   // merging it would leave the target as it is
  std::string breaks_rules_file;  // why the rules file would be invalid once this has landed
  std::vector<Opinion> opinions;  // from standing_reviews()
  std::optional<Instant> reverted_at;
  People people;  // roles of the author and the reviewers; the teams that the rules name
  std::vector<Check> checks;
  std::optional<int> freeze;  // the issue that freezes merges
};

enum class BlockerKind {
  closed,
  draft,
  conflict,
  empty_change,
  base_not_allowed,
  blocking_label,
  missing_label,
  freeze,
  submodule,
  invalid_rules,
  files,
  approval,
  changes_requested,
  check_failed,
  check_too_old,
  stack,
  outdated_command,
  // These pass with time:
  check_missing,  // a mandatory check, or any check at all, has not started
  check_pending,
  workflow_approval,
  paused,
};

struct Blocker {
  BlockerKind kind = BlockerKind::closed;
  std::string cause;      // Markdown: a sentence, perhaps followed by lines of an indented list
  std::string next_step;  // Markdown; "@bot" stands for the bot's handle. May be empty for what passes with time

  [[nodiscard]] bool passes_with_time() const { return kind >= BlockerKind::check_missing; }
  bool operator==(const Blocker&) const = default;
};

struct Verdict {
  std::vector<Blocker> blockers;  // all of them, the most important first
  std::string rule;               // the first rule that passes, or else the closest
  Strings approvers;              // whose approvals count
  Strings skipped;                // Markdown-free names of the checks, labels and freeze that -f or -i passed over
  Strings tolerated;              // failed checks that diagnosis showed to be unrelated

  [[nodiscard]] Readiness readiness() const;
};

/// "ready", "waiting", "blocked".
[[nodiscard]] std::string_view name_of(Readiness readiness);

/// The one decision on whether a PR may land.
[[nodiscard]] Verdict evaluate(const PullFacts& facts, const Policy& policy, const MergeOptions& options, Instant now);

/// Each reviewer's latest review that approves or asks for changes, unless a dismissed one came after it.
[[nodiscard]] std::vector<Review> standing_reviews(const std::vector<Review>& oldest_first);

/// The names that `merge -i` would ignore now.
[[nodiscard]] Strings ignorable_failures(const PullFacts& facts, const Policy& policy);

/// The "org/team" entries of the rules that cover `files`: the teams that must be read.
[[nodiscard]] Strings teams_to_read(const Rules& rules, const Strings& files);

/// Whether an open issue freezes merges.
[[nodiscard]] bool freezes_merges(const Issue& issue, Role author_role);
constexpr std::string_view freeze_label = "ci: sev";

/// A Markdown list of the blockers with their next steps, small enough for one comment.
[[nodiscard]] std::string describe_blockers(const std::vector<Blocker>& blockers, std::string_view handle);

}  // namespace mergebot
