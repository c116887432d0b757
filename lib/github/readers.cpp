#include "github/readers.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <string_view>
#include <utility>

namespace mergebot::github {
namespace {

constexpr std::array<std::pair<std::string_view, Role>, 5> roles_by_ability{{
    {"admin", Role::admin},
    {"maintain", Role::maintain},
    {"push", Role::write},
    {"triage", Role::triage},
    {"pull", Role::read},
}};

int read_count(json::Value value, int fallback) {
  const auto count = value.integer_or(fallback);
  if (count < 0 || count > std::numeric_limits<int>::max()) value.reject("a count");
  return static_cast<int>(count);
}

Strings read_logins(json::Value users) {
  Strings logins;
  if (users.is_null()) return logins;
  for (const auto& user : users.items()) logins.push_back(read_login(user));
  return logins;
}

}  // namespace

Role read_role(json::Value permission) {
  if (const auto role = role_named(permission["role_name"].string_or(""))) return *role;
  // A custom role has the abilities of the role that it extends.
  for (const auto& [ability, role] : roles_by_ability) {
    if (permission["user"]["permissions"][ability].flag()) return role;
  }
  return role_named(permission["permission"].string()).value_or(Role::none);
}

Pull read_pull(json::Value pull) {
  const auto head = pull["head"];
  const auto base = pull["base"];
  // Lists leave out `merged`.
  const bool merged = pull["merged"].flag() || !pull["merged_at"].is_null();
  return {.number = read_number(pull["number"]),
          .title = pull["title"].string_or(""),
          .body = pull["body"].string_or(""),
          .author = read_login(pull["user"]),
          .open = pull["state"].string() == "open",
          .draft = pull["draft"].flag(),
          .merged = merged,
          .merge_commit = merged ? read_optional_sha(pull["merge_commit_sha"]) : Sha(),
          .head = read_sha(head["sha"]),
          .head_branch = head["ref"].string(),
          .head_repo = head["repo"]["full_name"].string_or(""),
          .from_fork = head["repo"].is_null() || head["repo"]["id"].integer() != base["repo"]["id"].integer(),
          .maintainer_can_modify = pull["maintainer_can_modify"].flag(),
          .commit_count = read_count(pull["commits"], 0),
          .base = base["ref"].string(),
          .base_sha = read_optional_sha(base["sha"]),
          .labels = read_labels(pull["labels"]),
          .created_at = pull["created_at"].time(),
          .updated_at = pull["updated_at"].time(),
          .requested_reviewers = read_logins(pull["requested_reviewers"]),
          .merged_by = pull["merged_by"]["login"].string_or(""),
          .stack = pull["stack"]["id"].is_null() ? 0 : pull["stack"]["id"].integer()};
}

std::optional<Review> read_review(json::Value review) {
  const auto state = lower(review["state"].string());
  if (state == "pending") return std::nullopt;
  Review result{.id = review["id"].integer(),
                .reviewer = read_login(review["user"]),
                .commit = read_optional_sha(review["commit_id"]),
                .body = review["body"].string_or(""),
                .url = review["html_url"].string_or(""),
                .submitted_at = review["submitted_at"].time_or({})};
  if (state == "approved") result.state = ReviewState::approved;
  if (state == "changes_requested") result.state = ReviewState::changes_requested;
  if (state == "dismissed") result.state = ReviewState::dismissed;
  return result;
}

CommitStatus read_status(json::Value status, const Sha& head, json::Value creator) {
  const auto state = status["state"].string();
  const auto verdict = state == "success" ? Outcome::success : Outcome::failure;
  return {.id = status["id"].integer(),
          .context = status["context"].string(),
          .head = head,
          .outcome = state == "pending" ? Outcome::pending : verdict,
          .url = status["target_url"].string_or(""),
          .description = status["description"].string_or(""),
          .creator = read_login(creator),
          .created_at = status["created_at"].time()};
}

}  // namespace mergebot::github
