#pragma once

#include <string>
#include <vector>

#include "core/model/pull.hpp"

namespace mergebot {

struct Person {
  std::string name;
  std::string email;
};

struct CommitMessage {
  std::string title;
  std::string body;

  [[nodiscard]] std::string text() const { return title + "\n\n" + body + "\n"; }
};

struct SquashedCommit {
  Person author;
  std::string message;
};

struct SquashSource {
  Pull pull;
  std::string pull_url;
  Strings approver_urls;
  Person author;                        // of the new commit
  std::vector<SquashedCommit> commits;  // their other authors and their co-authors become co-authors
};

[[nodiscard]] CommitMessage squash_message(const SquashSource& source);

/// Turns "[skip ci]" and its like, which keep GitHub from starting workflows, into "(skip ci)".
[[nodiscard]] std::string without_ci_skips(std::string text);

/// The PR author's own spelling of their name and address if one of the commits is recognisably theirs, else `account`.
[[nodiscard]] Person commit_author(const std::string& login, const Person& account,
                                   const std::vector<SquashedCommit>& commits);

}  // namespace mergebot
