#include "sandbox/render.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "sandbox/events.hpp"

namespace mergebot::sandbox {
namespace {

// In the order of their enums.
constexpr std::array outcome_names{"pending",   "success",   "neutral",         "skipped",         "failure",
                                   "cancelled", "timed_out", "action_required", "startup_failure", "stale"};
constexpr std::array review_state_names{"APPROVED", "CHANGES_REQUESTED", "COMMENTED", "DISMISSED"};

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json with_outcome(Json json, Outcome outcome) {
  json["status"] = outcome == Outcome::pending ? "in_progress" : "completed";
  json["conclusion"] = outcome == Outcome::pending ? Json() : Json(wire_name(outcome));
  return json;
}

Json topic_json(const RepoState& repo, const Topic& topic) {
  const Pull& pull = topic.pull;
  return {{"id", repo.id * 1000 + pull.number},
          {"number", pull.number},
          {"html_url", fmt::format("{}/{}/{}", repo.url(), topic.is_pull ? "pull" : "issues", pull.number)},
          {"state", pull.open ? "open" : "closed"},
          {"title", pull.title},
          {"body", or_null(pull.body)},
          {"user", user_json(pull.author)},
          {"labels", labels_json(pull.labels)},
          {"created_at", format_time(pull.created_at)},
          {"updated_at", format_time(pull.updated_at)}};
}

Json side_json(const RepoState& repo, const std::string& branch, const Sha& commit) {
  return {{"label", repo.owner() + ":" + branch}, {"ref", branch}, {"sha", commit}, {"repo", repository_json(repo)}};
}

void announce(const RepoState& repo, const std::string& event, const std::string& by, Json payload) {
  if (repo.upstream || !repo.installed) return;
  payload["repository"] = repository_json(repo);
  payload["sender"] = user_json(by);
  if (repo.site.options.bot_is_app) payload["installation"]["id"] = repo.installation();
  repo.site.webhooks.enqueue(event, text_of(payload));
}

}  // namespace

std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string wire_name(Outcome outcome) { return outcome_names.at(static_cast<std::size_t>(outcome)); }

Outcome outcome_named(const std::string& name) {
  const auto* found = std::find(outcome_names.begin(), outcome_names.end(), name);
  if (found == outcome_names.end()) throw Rejected(422, name + " is not a conclusion");
  return static_cast<Outcome>(found - outcome_names.begin());
}

Json user_json(const std::string& login) {
  return {{"login", login}, {"id", account_id(login)}, {"type", login.ends_with("[bot]") ? "Bot" : "User"}};
}

Json repository_json(const RepoState& repo) {
  return {{"id", repo.id},
          {"name", repo.name.substr(repo.name.find('/') + 1)},
          {"full_name", repo.name},
          {"owner", user_json(repo.owner())},
          {"private", repo.is_private},
          {"fork", repo.upstream != nullptr},
          {"html_url", repo.url()},
          {"default_branch", repo.default_branch}};
}

Json labels_json(const Strings& names) {
  Json labels = Json::array();
  for (const auto& name : names) labels.push_back({{"name", name}, {"color", "ededed"}});
  return labels;
}

Json short_pull_json(const RepoState& repo, const Topic& topic) {
  const Pull& pull = topic.pull;
  Json json = topic_json(repo, topic);
  json["draft"] = pull.draft;
  json["requested_reviewers"] = Json::array();
  for (const auto& login : pull.requested_reviewers) json["requested_reviewers"].push_back(user_json(login));
  json["head"] = side_json(topic.source->state(), pull.head_branch, pull.head);
  json["base"] = side_json(repo, pull.base, pull.base_sha);
  json["merged_at"] = pull.merged ? Json(format_time(pull.updated_at)) : Json();
  // Until the merge this names a test merge, which is on no branch.
  json["merge_commit_sha"] = pull.merged ? pull.merge_commit : Sha(pull.head.rbegin(), pull.head.rend());
  return json;
}

Json pull_json(const RepoState& repo, const Topic& topic) {
  Json json = short_pull_json(repo, topic);
  json["merged"] = topic.pull.merged;
  json["merged_by"] = topic.pull.merged ? user_json(topic.pull.merged_by) : Json();
  json["mergeable"] = nullptr;
  const auto& stacks = repo.site.oddities.stack_bases;
  if (const auto base = stacks.find(topic.pull.number); base != stacks.end())
    json["stack"] = {{"id", 1}, {"base", {{"ref", base->second}}}};
  json["maintainer_can_modify"] = topic.pull.maintainer_can_modify;
  json["commits"] = topic.pull.commit_count;
  return json;
}

Json issue_json(const RepoState& repo, const Topic& topic) {
  Json json = topic_json(repo, topic);
  if (topic.is_pull) json["pull_request"] = {{"html_url", json["html_url"]}};
  return json;
}

Json review_json(const Review& review) {
  return {{"id", review.id},
          {"user", user_json(review.reviewer)},
          {"state", review_state_names.at(static_cast<std::size_t>(review.state))},
          {"commit_id", review.commit},
          {"body", review.body},
          {"html_url", review.url},
          {"submitted_at", format_time(review.submitted_at)}};
}

Json comment_json(const RepoState& repo, const Comment& comment) {
  return {
      {"id", comment.id},
      {"user", user_json(comment.author)},
      {"body", comment.body},
      {"html_url", comment.url},
      {"issue_url", fmt::format("{}/repos/{}/issues/{}", repo.site.api_url, repo.name, comment.issue)},
      {"created_at", format_time(comment.created_at)},
      {"updated_at", format_time(std::max(comment.updated_at, comment.created_at + repo.site.oddities.comment_skew))}};
}

Json workflow_json(const RepoState& repo, const std::string& path, const std::string& name) {
  return {{"name", name},
          {"path", path},
          {"state", repo.disabled_workflows.contains(path) ? "disabled_manually" : "active"}};
}

Json run_json(const StoredRun& stored) {
  const WorkflowRun& run = stored.run;
  return with_outcome({{"id", run.id},
                       {"check_suite_id", run.suite_id},
                       {"name", stored.run_name.empty() ? run.name : stored.run_name},
                       {"display_title", stored.run_name.empty() ? run.title : stored.run_name},
                       {"run_started_at", format_time(run.started_at)},
                       {"path", run.path},
                       {"event", run.event},
                       {"head_branch", run.branch},
                       {"head_sha", run.head},
                       {"run_attempt", run.attempt},
                       {"html_url", run.url},
                       {"pull_requests", Json::array()},
                       {"created_at", format_time(run.created_at)},
                       {"updated_at", format_time(run.updated_at)}},
                      run.outcome);
}

Json check_json(const StoredCheck& stored) {
  const CheckRun& check = stored.check;
  Json json{{"id", check.id},
            {"name", check.name},
            {"head_sha", check.head},
            {"html_url", check.url},
            {"details_url", check.url},
            {"started_at", format_time(check.started_at)},
            {"completed_at", check.outcome == Outcome::pending ? Json() : Json(format_time(check.completed_at))}};
  json["app"]["slug"] = check.app;
  json["check_suite"]["id"] = check.suite_id;
  json["output"] = {{"title", or_null(stored.title)},
                    {"summary", or_null(stored.summary)},
                    {"text", or_null(stored.text)},
                    {"annotations_count", stored.annotations.size()}};
  json = with_outcome(json, check.outcome);
  if (check.queued) json["status"] = "queued";
  if (stored.left_in_progress) json["status"] = "in_progress";
  return json;
}

Json job_json(const RepoState& repo, const StoredCheck& stored) {
  Json json = check_json(stored);
  for (const char* field : {"app", "check_suite", "output", "details_url"}) json.erase(field);
  json["run_id"] = stored.run;
  json["run_attempt"] = stored.attempt;
  json["workflow_name"] = repo.runs.at(stored.run).run.name;
  return json;
}

Json status_json(const CommitStatus& status) {
  return {{"id", status.id},
          {"context", status.context},
          {"state", wire_name(status.outcome)},
          {"target_url", status.url},
          {"description", or_null(status.description)},
          {"creator", user_json(status.creator)},
          {"created_at", format_time(status.created_at)},
          {"updated_at", format_time(status.created_at)}};
}

void announce_topic(const RepoState& repo, Topic& topic, const TopicChange& change) {
  topic.happened.emplace_back(repo.site.now(), change);
  Json payload{{"action", change.action}};
  if (!change.label.empty()) payload["label"] = labels_json({change.label}).front();
  if (!change.former_base.empty()) {
    payload["changes"]["base"]["ref"]["from"] = change.former_base;
    payload["changes"]["base"]["sha"]["from"] = change.former_sha;
  }
  if (change.action == "synchronize") payload.update({{"before", change.former_sha}, {"after", topic.pull.head}});
  if (topic.is_pull) {
    payload.update({{"number", topic.pull.number}, {"pull_request", pull_json(repo, topic)}});
  } else {
    payload["issue"] = issue_json(repo, topic);
  }
  announce(repo, topic.is_pull ? "pull_request" : "issues", change.by, payload);
}

void announce_review(const RepoState& repo, const Topic& topic, const Review& review, const TopicChange& change) {
  Json json = review_json(review);
  json["state"] = lower(json["state"].get<std::string>());
  json["body"] = or_null(review.body);
  announce(repo, "pull_request_review", change.by,
           {{"action", change.action}, {"review", json}, {"pull_request", short_pull_json(repo, topic)}});
}

void announce_comment(const RepoState& repo, const Comment& comment, const std::string& action) {
  announce(repo, "issue_comment", comment.author,
           {{"action", action},
            {"comment", comment_json(repo, comment)},
            {"issue", issue_json(repo, repo.topics.at(comment.issue))}});
}

void announce_push(const RepoState& repo, const RefMove& move, const std::string& by) {
  const Sha none(40, '0');
  announce(repo, "push", by,
           {{"ref", move.ref},
            {"before", move.before.empty() ? none : move.before},
            {"after", move.after.empty() ? none : move.after},
            {"created", move.before.empty()},
            {"deleted", move.after.empty()}});
}

void announce_run(const RepoState& repo, const WorkflowRun& run) {
  announce(repo, "workflow_run", "github-actions[bot]",
           {{"action", run.outcome == Outcome::pending ? "in_progress" : "completed"},
            {"workflow_run", run_json(repo.runs.at(run.id))},
            {"workflow", workflow_json(repo, run.path, run.name)}});
}

void announce_check(const RepoState& repo, const StoredCheck& check) {
  announce(repo, "check_run", check.check.app + "[bot]",
           {{"action", check.check.outcome == Outcome::pending ? "created" : "completed"},
            {"check_run", check_json(check)}});
}

void announce_status(const RepoState& repo, const CommitStatus& status) {
  Json payload = status_json(status);
  payload.erase("creator");
  payload["sha"] = status.head;
  announce(repo, "status", status.creator, payload);
}

void announce_repository(const RepoState& repo, const std::string& action) {
  announce(repo, "repository", repo.owner(), {{"action", action}});
}

}  // namespace mergebot::sandbox
