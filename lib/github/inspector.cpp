#include "github/inspector.hpp"

#include <fmt/core.h>

#include "github/connection.hpp"
#include "github/credentials.hpp"
#include "github/readers.hpp"

namespace mergebot::github {
namespace {

Grants read_grants(json::Value holder, const Strings& permissions) {
  Grants grants;
  for (const auto& name : permissions) {
    const auto level = holder["permissions"][name];
    if (!level.is_null()) grants.permissions[name] = level.string();
  }
  if (!holder["events"].is_array()) return grants;
  for (const auto& event : holder["events"].items()) grants.events.push_back(event.string());
  return grants;
}

std::optional<bool> read_bypass(const Answer& ruleset) {
  if (!ruleset.ok()) return std::nullopt;
  const std::string when = ruleset.document()["current_user_can_bypass"].string_or("");
  if (when == "always" || when == "exempt") return true;
  return when == "never" ? std::optional(false) : std::nullopt;
}

}  // namespace

std::optional<Duration> clock_lead(const std::string& api_url, http::Client& client, const Clock& clock) {
  const auto response = client.send({.target = api_url + "/rate_limit"}, {.timeout = std::chrono::seconds(10)});
  if (!response.headers.contains("Date")) return std::nullopt;
  const Instant now = clock.now();
  return Answer{.headers = response.headers}.on_our_clock(now, now) - now;
}

struct Inspector::Session {
  Session(const Options& options, http::Client& client, Clock& clock)
      : pipeline(dialect, options.api_url, client, clock), account("the bot account's token", options.token) {
    if (!options.app_id.empty()) app.emplace(options.app_id, options.private_key, pipeline, clock);
  }

  Answer get(const std::string& target, Credential& credential) {
    return pipeline.send({.target = target}, credential, forge::Urgency::normal);
  }

  void list(const Listing& listing, Credential& credential, const std::function<void(json::Value)>& visit) {
    const auto fetch = [&](const std::string& target) { return get(target, credential); };
    rest::for_each_item(listing, pipeline, fetch, visit);
  }

  Pipeline pipeline;
  FixedToken account;
  std::optional<App> app;
};

Inspector::Inspector(const Options& options, http::Client& client, Clock& clock)
    : session_(std::make_unique<Session>(options, client, clock)) {}

Inspector::~Inspector() = default;

AppFacts Inspector::app(const Strings& permissions) {
  const auto found = session_->get("/app", session_->app.value()).document();
  return {found["slug"].string(), found["owner"]["login"].string_or(""), found["html_url"].string_or(""),
          read_grants(found.root(), permissions)};
}

std::vector<InstallationFacts> Inspector::installations(const Strings& permissions) {
  std::vector<InstallationFacts> all;
  session_->list({.path = "/app/installations"}, session_->app.value(), [&](json::Value item) {
    all.push_back({item["id"].integer(), item["account"]["login"].string_or(""),
                   item["target_type"].string_or("") == "User", !item["suspended_at"].is_null(),
                   read_grants(item, permissions)});
  });
  return all;
}

std::vector<forge::Repository> Inspector::repositories(std::int64_t installation) {
  std::vector<forge::Repository> all;
  session_->list({.path = "/installation/repositories", .key = "repositories"},
                 session_->app.value().installation(installation), [&](json::Value item) {
                   if (!item["archived"].flag()) all.emplace_back(read_repository(item)).installation = installation;
                 });
  return all;
}

std::vector<DeliveryFacts> Inspector::deliveries() {
  // GitHub's own filter for failures leaves out the deliveries that got no answer.
  const auto page = session_->get("/app/hook/deliveries?per_page=30", session_->app.value()).document();
  std::vector<DeliveryFacts> all;
  for (const auto& item : page.root().items()) {
    all.push_back({item["event"].string_or(""), static_cast<int>(item["status_code"].integer_or(0))});
  }
  return all;
}

TokenFacts Inspector::token() {
  const Answer user = session_->get("/user", session_->account);
  TokenFacts facts{user.document()["login"].string()};
  if (!user.headers.contains("X-OAuth-Scopes")) return facts;
  facts.scopes.emplace();
  for (const auto scope : split(http::header(user.headers, "X-OAuth-Scopes"), ",")) {
    facts.scopes->emplace_back(trim(scope));
  }
  return facts;
}

BranchFacts Inspector::default_branch(const forge::Repository& repository) {
  Credential& credential = session_->app ? session_->app->installation(repository.installation)
                                         : static_cast<Credential&>(session_->account);
  const std::string root = repository_path(repository);
  const auto about = session_->get(root, credential).document();
  BranchFacts facts{about["default_branch"].string()};
  for (const auto& [method, key] : {std::pair("squash", "allow_squash_merge"), std::pair("merge", "allow_merge_commit"),
                                    std::pair("rebase", "allow_rebase_merge")}) {
    if (!about[key].is_null() && !about[key].flag()) facts.disabled_methods.emplace_back(method);
  }

  const Answer branch = session_->get(root + "/branches/" + path_segment(facts.branch), credential);
  if (branch.status == 404) return facts;  // an empty repository
  const auto tip = branch.document();
  // `protected` is true for rulesets as well.
  facts.has_protection = (tip["protection"].is_null() ? tip["protected"] : tip["protection"]["enabled"]).flag();

  const Answer rules =
      session_->get(fmt::format("{}/rules/branches/{}?per_page=100", root, path_segment(facts.branch)), credential);
  if (rules.status == 403 || rules.status == 404) return facts;  // not every plan or server has rulesets
  const auto listed = rules.document();
  std::map<std::int64_t, std::optional<bool>> bypasses;
  for (const auto& rule : listed.root().items()) {
    const auto id = rule["ruleset_id"].integer();
    if (!bypasses.contains(id)) {
      bypasses[id] = read_bypass(session_->get(fmt::format("{}/rulesets/{}", root, id), credential));
    }
    facts.rules.push_back({rule["type"].string(), bypasses[id]});
    if (const auto allowed = rule["parameters"]["allowed_merge_methods"]; !allowed.is_null()) {
      for (const auto& each : allowed.items()) facts.rules.back().merge_methods.push_back(each.string());
    }
  }
  return facts;
}

}  // namespace mergebot::github
