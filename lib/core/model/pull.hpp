#pragma once

#include <cstdint>
#include <string>

#include "base/text.hpp"
#include "base/time.hpp"

namespace mergebot {

/// A full commit or tree id, in lower-case hex.
using Sha = std::string;

[[nodiscard]] inline std::string short_sha(const Sha& sha) { return sha.substr(0, 7); }

struct Pull {
  int number = 0;
  std::string title;
  std::string body;
  std::string author;
  bool open = true;
  bool draft = false;
  bool merged = false;  // as the forge sees it: a PR that the bot pushed is only closed
  Sha merge_commit;     // empty unless merged
  Sha head;
  std::string head_branch;
  std::string head_repo;  // "owner/name"; empty if the fork was deleted
  bool from_fork = false;
  bool maintainer_can_modify = false;  // lists leave this out
  int commit_count = 0;                // and this
  std::string base;
  Sha base_sha;  // can be older than the base's tip
  Strings labels;
  Instant created_at;
  Instant updated_at;
  Strings requested_reviewers;  // those who have not reviewed since they were last asked
  std::string merged_by;        // empty if the forge does not say, as in lists
  std::int64_t stack = 0;       // its id, if the PR is in one of the forge's own stacks
};

/// An issue, or the part of a PR that it shares with issues.
struct Issue {
  int number = 0;
  std::string title;
  std::string body;
  std::string author;
  bool open = true;
  bool is_pull = false;
  Strings labels;
  Instant updated_at;
};

enum class ReviewState { approved, changes_requested, commented, dismissed };

struct Review {
  std::int64_t id = 0;
  std::string reviewer;
  ReviewState state = ReviewState::commented;
  Sha commit;  // the head that was reviewed; can be empty
  std::string body;
  std::string url;
  Instant submitted_at;
};

struct Comment {
  std::int64_t id = 0;
  int issue = 0;
  std::string author;
  std::string body;
  std::string url;
  Instant created_at;
  Instant updated_at;
};

}  // namespace mergebot
