#include "github/webhook.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>

#include "github/ci_readers.hpp"
#include "github/readers.hpp"
#include "rest/webhook.hpp"

namespace mergebot::github {
namespace {

using forge::PullAction;
using Happening = std::optional<decltype(forge::Event::what)>;

bool action_is(json::Value payload, std::initializer_list<std::string_view> wanted) {
  return std::ranges::find(wanted, payload["action"].string()) != wanted.end();
}

constexpr std::array<std::pair<std::string_view, PullAction>, 13> used_actions{{
    {"opened", PullAction::opened},
    {"reopened", PullAction::reopened},
    {"closed", PullAction::closed},
    {"synchronize", PullAction::pushed},
    {"edited", PullAction::edited},
    {"labeled", PullAction::labeled},
    {"unlabeled", PullAction::unlabeled},
    {"ready_for_review", PullAction::other},
    {"converted_to_draft", PullAction::other},
    {"review_requested", PullAction::other},
    {"review_request_removed", PullAction::other},
    // An issue that has left the repository is as good as closed.
    {"deleted", PullAction::closed},
    {"transferred", PullAction::closed},
}};

std::optional<PullAction> used_action(json::Value payload) {
  const auto given = payload["action"].string();
  for (const auto& [name, action] : used_actions) {
    if (name == given) return action;
  }
  return std::nullopt;
}

Happening on_comment(json::Value payload) {
  if (!action_is(payload, {"created"})) return std::nullopt;
  auto comment = read_comment(payload["comment"], read_number(payload["issue"]["number"]));
  comment.updated_at = comment.created_at;  // this is its first text, whatever the times say
  return forge::CommentCreated{std::move(comment)};
}

Happening on_review(json::Value payload) {
  if (!action_is(payload, {"submitted", "edited", "dismissed"})) return std::nullopt;
  // GitHub also sends "edited", with no changes, when a review is submitted, and sometimes sends it first.
  if (action_is(payload, {"edited"}) && payload["changes"]["body"].is_null()) return std::nullopt;
  auto review = read_review(payload["review"]);
  if (!review) return std::nullopt;
  if (action_is(payload, {"dismissed"})) review->state = ReviewState::dismissed;
  return forge::ReviewChanged{read_pull(payload["pull_request"]), *std::move(review),
                              action_is(payload, {"submitted"})};
}

Happening on_pull(json::Value payload) {
  const auto action = used_action(payload);
  if (!action) return std::nullopt;
  forge::PullChanged change{read_pull(payload["pull_request"]), *action, payload["label"]["name"].string_or("")};
  if (const auto base = payload["changes"]["base"]; !base.is_null()) {
    const auto tip = base["sha"]["from"];
    change.former_base = {base["ref"]["from"].string(), tip.is_null() ? Sha() : read_sha(tip)};
  }
  return change;
}

Happening on_issue(json::Value payload) {
  const auto action = used_action(payload);
  if (!action) return std::nullopt;
  forge::IssueChanged change{read_issue(payload["issue"]), *action, payload["label"]["name"].string_or("")};
  if (action == PullAction::closed) change.issue.open = false;
  return change;
}

Happening on_push(json::Value payload) { return rest::read_pushed(payload); }

Happening on_workflow_run(json::Value payload) {
  if (!action_is(payload, {"requested", "in_progress", "completed"})) return std::nullopt;
  return read_workflow_run(payload["workflow_run"], payload["workflow"]["name"].string_or(""));
}

Happening on_check_run(json::Value payload) {
  if (!action_is(payload, {"created", "completed"})) return std::nullopt;
  return read_check_run(payload["check_run"]);
}

Happening on_status(json::Value payload) { return read_status(payload, read_sha(payload["sha"]), payload["sender"]); }

Happening on_repository(json::Value payload) {
  if (!action_is(payload, {"renamed", "transferred", "edited", "privatized", "publicized", "archived", "unarchived"})) {
    return std::nullopt;
  }
  return forge::RepositoryChanged{};
}

constexpr std::array<std::pair<std::string_view, Happening (*)(json::Value)>, 9> used_events{{
    {"check_run", on_check_run},
    {"workflow_run", on_workflow_run},
    {"status", on_status},
    {"issue_comment", on_comment},
    {"pull_request", on_pull},
    {"pull_request_review", on_review},
    {"issues", on_issue},
    {"push", on_push},
    {"repository", on_repository},
}};

std::optional<forge::Event> read_installation(json::Value payload) {
  if (!payload["action"].is_string()) return std::nullopt;
  const auto listed = payload[action_is(payload, {"added"}) ? "repositories_added" : "repositories"];
  if (!action_is(payload, {"created", "added", "unsuspend"}) || !listed.is_array()) return std::nullopt;
  std::vector<forge::Repository> repositories;
  for (const auto& item : listed.items())
    repositories.emplace_back(read_repository(item)).installation = payload["installation"]["id"].integer();
  if (repositories.empty()) return std::nullopt;
  return forge::Event{repositories.front(), read_login(payload["sender"]), forge::RepositoryChanged{repositories}};
}

std::optional<forge::Event> read_event(std::string_view event_name, json::Value payload) {
  if (event_name == "installation" || event_name == "installation_repositories") return read_installation(payload);
  for (const auto& [name, read] : used_events) {
    if (name != event_name) continue;
    auto what = read(payload);
    if (!what) break;
    forge::Event event{read_repository(payload["repository"]), read_login(payload["sender"]), *std::move(what)};
    event.repository.installation = payload["installation"]["id"].integer_or(0);
    return event;
  }
  return std::nullopt;
}

}  // namespace

std::optional<forge::Event> parse_webhook(std::string_view event_name, std::string_view content_type,
                                          std::string_view body) {
  return rest::read_webhook(event_name, content_type, body,
                            [&](json::Value payload) { return read_event(event_name, payload); });
}

}  // namespace mergebot::github
