#include "gitea/inspector.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "gitea/connection.hpp"
#include "gitea/readers.hpp"
#include "rest/bodies.hpp"
#include "rest/pagination.hpp"

namespace mergebot::gitea {
namespace {

/// As a hook lists them.
Strings needed_events(bool forgejo) {
  Strings events{"push",
                 "delete",
                 "issues",
                 "issue_comment",
                 "issue_label",
                 "pull_request",
                 "pull_request_comment",
                 "pull_request_label",
                 "pull_request_review",
                 "pull_request_review_request",
                 "pull_request_sync"};
  const auto of_ci =
      forgejo ? Strings{"action_run_success", "action_run_failure"} : Strings{"status", "workflow_run", "workflow_job"};
  events.insert(events.end(), of_ci.begin(), of_ci.end());
  return events;
}

rest::Answer ask(Connection& connection, const std::string& target) {
  return connection.send({.target = target}, forge::Urgency::normal);
}

void ask_for_each(Connection& connection, const std::string& path, const std::function<void(json::Value)>& visit) {
  const auto fetch = [&](const std::string& target) { return ask(connection, target); };
  rest::for_each_item({.path = path}, connection.pipeline(), fetch, visit);
}

void add_hooks(Connection& connection, const std::string& holder, std::vector<Hook>& hooks) {
  if (!ask(connection, holder + "/hooks?limit=1").ok()) return;
  ask_for_each(connection, holder + "/hooks", [&](json::Value item) {
    Hook hook{
        item["id"].integer(),         item["config"]["url"].string_or(""),    item["active"].flag(),
        holder.starts_with("/orgs/"), needed_events(connection.is_forgejo()), item["branch_filter"].string_or("")};
    if (hook.branch_filter == "*") hook.branch_filter.clear();
    if (item["events"].is_array()) {
      for (const auto& event : item["events"].items()) std::erase(hook.missing_events, event.string());
    }
    hooks.push_back(std::move(hook));
  });
}

Strings unreadable_teams_of(Connection& connection, const std::string& root) {
  const auto answer = ask(connection, root + "/teams");
  Strings names;
  if (!answer.ok()) return names;
  const auto teams = answer.document();
  for (const auto& team : teams.root().items()) {
    const bool matters =
        team["permission"].string_or("") == "write" || team["units_map"]["repo.code"].string_or("") == "write";
    if (matters && !ask(connection, fmt::format("/teams/{}/members?limit=1", team["id"].integer())).ok()) {
      names.push_back(team["name"].string());
    }
  }
  return names;
}

}  // namespace

Inspector::Inspector(const Options& options, http::Client& client, Clock& clock)
    : connection_(std::make_unique<Connection>(options, client, clock)) {}

Inspector::~Inspector() = default;

std::string Inspector::version() { return ask(*connection_, "/version").document()["version"].string(); }

std::string Inspector::login() { return connection_->identity().account.login; }

/// A token cannot list its scopes. But the scope is checked before the name, and no account can be called "-".
Strings Inspector::missing_scopes() {
  const std::vector<std::pair<std::string, rest::Call>> probes{
      {"write:repository", {.method = "POST", .target = "/repos/-/-/statuses/0"}},
      {"write:issue", {.method = "POST", .target = "/repos/-/-/issues"}},
      {"read:organization", {.target = "/orgs/-/teams"}},
      {"read:user", {.target = "/user"}}};
  Strings missing;
  for (const auto& [scope, call] : probes) {
    if (connection_->send(call, forge::Urgency::normal).status == 403) missing.push_back(scope);
  }
  return missing;
}

std::vector<forge::Repository> Inspector::repositories() {
  std::vector<forge::Repository> all;
  ask_for_each(*connection_, "/user/repos", [&](json::Value item) {
    if (!item["archived"].flag() && !item["mirror"].flag()) all.push_back(read_repository(item));
  });
  return all;
}

RepositoryFacts Inspector::examine(const std::string& repository) {
  const auto root = path_of(repository);
  const auto about = ask(*connection_, root).document();
  const auto found = read_repository(about.root());
  RepositoryFacts facts{
      .name = found.name, .default_branch = found.default_branch, .is_admin = about["permissions"]["admin"].flag()};
  for (const auto& [method, key] : {std::pair("squash", "allow_squash_merge"),
                                    std::pair("merge", "allow_merge_commits"), std::pair("rebase", "allow_rebase")}) {
    if (!about[key].flag()) facts.disabled_methods.emplace_back(method);
  }
  if (const auto answer = ask(*connection_, root + "/branches/" + rest::path_segment(found.default_branch));
      answer.ok()) {
    const auto branch = answer.document();
    facts.may_push = branch["user_can_push"].flag();
    facts.may_merge = branch["user_can_merge"].flag();
  }
  for (const auto& folder : connection_->workflow_folders()) {
    facts.uses_actions |=
        about["has_actions"].flag() && ask(*connection_, fmt::format("{}/contents/{}", root, folder)).ok();
  }
  facts.may_list_runs = ask(*connection_, root + "/actions/jobs?limit=1").ok();
  facts.unreadable_teams = unreadable_teams_of(*connection_, root);
  add_hooks(*connection_, root, facts.hooks);
  add_hooks(*connection_, "/orgs/" + rest::path_segment(found.owner()), facts.hooks);
  return facts;
}

void Inspector::create_webhook(const RepositoryFacts& repository, const std::string& url, const std::string& secret) {
  const auto path = path_of(repository.name) + "/hooks";
  const nlohmann::json config{{"url", url}, {"secret", secret}, {"content_type", "json"}};
  const auto body = rest::serialise(
      {{"type", "gitea"}, {"active", true}, {"events", needed_events(connection_->is_forgejo())}, {"config", config}});
  connection_->send({.method = "POST", .target = path, .body = body, .repeatable = false}, forge::Urgency::normal)
      .require_ok();
  // Editing a hook would not change its secret.
  for (const auto& hook : repository.hooks) {
    if (hook.of_organization || hook.url != url) continue;
    connection_->send({.method = "DELETE", .target = fmt::format("{}/{}", path, hook.id)}, forge::Urgency::normal)
        .require_ok();
  }
}

}  // namespace mergebot::gitea
