#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/merge/commit_text.hpp"
#include "core/model/pull.hpp"
#include "core/model/settings.hpp"

namespace mergebot {

/// Starts the line, in each squashed commit, that ends in its PR's URL.
constexpr std::string_view pull_record_prefix = "Pull Request resolved: ";

struct Person {
  std::string name;
  std::string email;
};

struct SquashedCommit {
  Person author;
  std::string message;
};

/// A revert or a cherry-pick as the bot opened its PR.
struct ProposedCommits {
  std::string pull_title;
  std::vector<SquashedCommit> commits;  // oldest first; at least one
};

struct SquashSource {
  Pull pull;
  std::string pull_url;
  Strings approvers;
  Strings approver_urls;
  Person author;                        // of the new commit
  std::vector<SquashedCommit> commits;  // their other authors, their co-authors and their sign-offs are kept
  std::optional<std::string> body_template;
  std::optional<ProposedCommits> proposed;  // their messages take the place of the description and the template
};

[[nodiscard]] CommitMessage squash_message(const SquashSource& source);

/// `wanted`, unless that is a rebase, which would copy a commit that skips CI to the branch as it is.
[[nodiscard]] MergeMethod method_that_starts_ci(MergeMethod wanted, const std::vector<SquashedCommit>& commits);

/// Whether the forge must be given the message. Its own, for a merge commit, quotes the PR and would skip CI with it.
[[nodiscard]] bool needs_own_message(MergeMethod method, const Pull& pull);

/// The PR author's own spelling of their name and address if one of the commits is recognisably theirs, else `account`.
[[nodiscard]] Person commit_author(const std::string& login, const Person& account,
                                   const std::vector<SquashedCommit>& commits);

}  // namespace mergebot
