#include "gitea/webhook.hpp"

#include <utility>

#include "gitea/readers.hpp"
#include "rest/objects.hpp"
#include "rest/webhook.hpp"

namespace mergebot::gitea {
namespace {

using forge::PullAction;
using Happening = std::optional<decltype(forge::Event::what)>;

std::optional<PullAction> action_named(std::string_view name) {
  if (name == "opened") return PullAction::opened;
  if (name == "reopened") return PullAction::reopened;
  if (name == "closed" || name == "deleted") return PullAction::closed;
  if (name == "synchronized") return PullAction::pushed;
  if (name == "edited") return PullAction::edited;
  if (name == "reviewed") return PullAction::reviewed;
  if (name.starts_with("label_")) return PullAction::relabeled;
  if (name.starts_with("review_request")) return PullAction::other;
  return std::nullopt;
}

Happening on_pull(json::Value payload) {
  const auto action = action_named(payload["action"].string());
  if (!action) return std::nullopt;
  forge::PullChanged change{read_pull(payload["pull_request"]), *action};
  if (change.pull.head.empty()) return std::nullopt;
  if (*action == PullAction::closed) change.pull.open = false;
  // A new base is seen in the PR itself: what the payload calls the former one is the new one.
  return change;
}

Happening on_issue(json::Value payload) {
  const auto action = action_named(payload["action"].string());
  if (!action) return std::nullopt;
  forge::IssueChanged change{rest::read_issue(payload["issue"]), *action};
  if (*action == PullAction::closed) change.issue.open = false;
  return change;
}

/// Forgejo's only news of CI.
bool is_end_of_run(std::string_view name) { return name.starts_with("action_run_"); }

Happening happening_of(std::string_view name, json::Value payload) {
  if (name == "issue_comment") {
    if (payload["action"].string() != "created") return std::nullopt;
    return forge::CommentCreated{rest::read_comment(payload["comment"], rest::read_number(payload["issue"]["number"]))};
  }
  if (name.starts_with("pull_request")) return on_pull(payload);
  // A status has another id here than in the API, and a run lacks its name, its attempt and its time.
  if (name == "status") return forge::CiTouched{rest::read_sha(payload["sha"])};
  if (name == "workflow_run" || name == "workflow_job")
    return forge::CiTouched{rest::read_sha(payload[name]["head_sha"])};
  if (is_end_of_run(name)) return forge::CiTouched{rest::read_sha(payload["run"]["commit_sha"])};
  if (name == "issues") return on_issue(payload);
  if (name == "push") return rest::read_pushed(payload);
  if (name == "delete" && payload["ref_type"].string() == "branch") return forge::Pushed{payload["ref"].string()};
  return std::nullopt;
}

}  // namespace

std::optional<forge::Event> parse_webhook(std::string_view event_name, std::string_view content_type,
                                          std::string_view body) {
  return rest::read_webhook(event_name, content_type, body, [&](json::Value payload) -> std::optional<forge::Event> {
    auto what = happening_of(event_name, payload);
    if (!what) return std::nullopt;
    const auto holder = is_end_of_run(event_name) ? payload["run"] : payload;
    return forge::Event{read_repository(holder["repository"]), rest::read_login(payload["sender"]), *std::move(what)};
  });
}

}  // namespace mergebot::gitea
