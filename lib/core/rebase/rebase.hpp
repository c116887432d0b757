#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/gate/gate.hpp"

/// Where a PR may be rebased to, and which branches may be rewritten.
namespace mergebot {

struct BranchMove {
  int pull = 0;  // whose head the branch is; 0 for ghstack's other branches
  std::string branch;
  Sha from;
  Sha to;
};

/// Commits that have been built, and the one push that publishes them.
struct Rebase {
  std::string onto;
  Sha onto_tip;
  std::string fork;               // "owner/name"; empty if the branches are the repository's own
  bool within_base = true;        // it brings in nothing that the PR's base lacks
  std::vector<BranchMove> moves;  // the last is the head of the PR on which it was asked for
  int dropped = 0;                // commits that had nothing left to change
  bool carried = false;           // a last commit holds what only merge commits had changed
};

/// The branches on which others build.
struct SharedBranches {
  std::string default_branch;
  std::optional<std::string> stable;
  Strings merge_branches;  // patterns
};

/// The PR's base, or the default branch for ghstack, whose bases are its own making.
[[nodiscard]] std::string real_base(const Pull& pull, const SharedBranches& shared);

/// The stable branch follows the default branch, so it serves only PRs that go there.
[[nodiscard]] std::string default_rebase_target(const Pull& pull, const SharedBranches& shared);

/// Any other branch would land, with the PR, commits that nobody has reviewed for its base.
[[nodiscard]] std::optional<Blocker> objection_to_merge_target(const std::string& onto, const Pull& pull,
                                                               const SharedBranches& shared);

/// Why the bot must not push to this branch of the repository itself, if it must not.
[[nodiscard]] std::optional<std::string> why_never_rewritten(const std::string& branch, bool is_protected,
                                                             const SharedBranches& shared);

/// Why the bot cannot push to the PR's fork, if it cannot.
[[nodiscard]] std::optional<std::string> why_fork_is_shut(const Pull& pull);

/// What would stop a merge whatever a rebase did, and the conflicts if there is any such thing.
[[nodiscard]] std::vector<Blocker> blockers_despite_rebase(const Verdict& verdict);

[[nodiscard]] bool is_ghstack_branch(std::string_view branch);

/// ghstack compares this line with the author's copy, and so refuses to overwrite a stack that has been rebased.
[[nodiscard]] std::string with_ghstack_source_id(std::string_view message, const Sha& tree);

}  // namespace mergebot
