#include "gitea/readers.hpp"

#include <re2/re2.h>

#include "rest/objects.hpp"

namespace mergebot::gitea {
namespace {

/// By the server's default prefixes. Whether a PR is a draft now, all but old servers say themselves.
bool is_draft_title(json::Value title) {
  const auto text = lower(title.string_or(""));
  return text.starts_with("wip:") || text.starts_with("[wip]");
}

}  // namespace

forge::Repository read_repository(json::Value repository) {
  auto read = rest::read_repository(repository);
  read.is_private |= repository["internal"].flag() || repository["owner"]["visibility"].string_or("public") != "public";
  return read;
}

Pull read_pull(json::Value pull) {
  const auto head = pull["head"];
  const auto base = pull["base"];
  const bool merged = pull["merged"].flag();
  const bool open = pull["state"].string() == "open";
  // `ref` no longer names a branch that has been deleted. A PR made by pushing to refs/for/ never had one.
  const auto branch = head["label"].string_or("");
  const bool has_branch = !branch.empty() && !head["repo"].is_null();
  return {.number = rest::read_number(pull["number"]),
          .title = pull["title"].string_or(""),
          .body = pull["body"].string_or(""),
          .author = rest::read_login(pull["user"]),
          .open = open,
          .draft = pull["draft"].is_null() ? is_draft_title(pull["title"]) : pull["draft"].flag(),
          .merged = merged,
          .merge_commit = merged ? rest::read_optional_sha(pull["merge_commit_sha"]) : Sha(),
          .head = rest::read_optional_sha(head["sha"]),
          .head_branch = branch.empty() ? head["ref"].string_or("") : branch,
          .head_repo = has_branch ? head["repo"]["full_name"].string() : "",
          .from_fork = !has_branch || head["repo_id"].integer() != base["repo_id"].integer(),
          .maintainer_can_modify = pull["allow_maintainer_edit"].flag(),
          .base = base["ref"].string(),
          // The base's `sha` is its tip of today, even long after a merge.
          .base_sha = rest::read_optional_sha(merged ? pull["merge_base"] : base["sha"]),
          .labels = rest::read_labels(pull["labels"]),
          .created_at = pull["created_at"].time(),
          .updated_at = pull["updated_at"].time(),
          .merged_by = pull["merged_by"]["login"].string_or("")};
}

std::optional<Review> read_review(json::Value review) {
  const auto state = review["state"].string_or("");
  if (state != "APPROVED" && state != "REQUEST_CHANGES" && state != "COMMENT") return std::nullopt;
  Review result{.id = review["id"].integer(),
                .reviewer = rest::read_login(review["user"]),
                .body = review["body"].string_or(""),
                .url = review["html_url"].string_or(""),
                .submitted_at = review["submitted_at"].time()};
  // That is when it was begun. Submitting it is its last update, unless it has been dismissed since.
  if (!review["dismissed"].flag()) result.submitted_at = review["updated_at"].time_or(result.submitted_at);
  // The API stores whatever text a reviewer gives as the commit.
  static const RE2 commit_id("[0-9a-f]{40}|[0-9a-f]{64}");
  if (const auto commit = review["commit_id"].string_or(""); RE2::FullMatch(commit, commit_id)) result.commit = commit;
  if (state == "COMMENT") return result;
  result.state = state == "APPROVED" ? ReviewState::approved : ReviewState::changes_requested;
  if (review["dismissed"].flag()) result.state = ReviewState::dismissed;
  return result;
}

std::optional<PullEvent> read_pull_event(json::Value entry) {
  const auto event = [&](PullEventKind kind, const std::string& subject) {
    return PullEvent{kind, entry["created_at"].time(), rest::read_login(entry["user"]), subject};
  };
  const auto type = entry["type"].string_or("");
  if (type == "change_target_branch") return event(PullEventKind::base_changed, entry["old_ref"].string_or(""));
  if (type == "label" && !entry["label"].is_null()) {
    const bool added = entry["body"].string_or("") == "1";
    return event(added ? PullEventKind::labeled : PullEventKind::unlabeled, rest::read_label(entry["label"]));
  }
  if (type == "review_request" && !entry["assignee"].is_null()) {
    const bool removed = entry["removed_assignee"].flag();
    return event(removed ? PullEventKind::review_unrequested : PullEventKind::review_requested,
                 rest::read_login(entry["assignee"]));
  }
  if (type == "change_title" && is_draft_title(entry["old_title"]) != is_draft_title(entry["new_title"])) {
    return event(is_draft_title(entry["new_title"]) ? PullEventKind::drafted : PullEventKind::readied, "");
  }
  return std::nullopt;
}

Push read_push(json::Value activity) {
  Push push{.pusher = rest::read_login(activity["act_user"]), .time = activity["created"].time()};
  if (activity["op_type"].string() == "delete_branch") return push;
  const json::Document content(activity["content"].string());
  push.after = rest::read_sha(content["HeadCommit"]["Sha1"]);
  static const RE2 former_tip(R"(/compare/([0-9a-f]{40,64})\.\.\.)");
  RE2::PartialMatch(content["CompareURL"].string_or(""), former_tip, &push.before);
  return push;
}

}  // namespace mergebot::gitea
