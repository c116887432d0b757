#include "sandbox/apps.hpp"

#include <fmt/format.h>

#include "sandbox/routes.hpp"
#include "sandbox/serving.hpp"

namespace mergebot::sandbox {
namespace {

http::Response accept_manifest(Site& site, const http::Request& request, const http::Query& query) {
  const std::string manifest = http::parse_form(request.body).value().at("manifest");
  const std::string code = fmt::format("manifest{}", site.next_id());
  site.app.manifests[code] = manifest;
  const auto back = Json::parse(manifest).at("redirect_url").get<std::string>();
  return {302, {{"Location", fmt::format("{}?code={}&state={}", back, code, http::percent_encode(query.at("state")))}}};
}

http::Response convert_manifest(Site& site, const std::string& code) {
  const auto waiting = site.app.manifests.extract(code);
  if (!waiting) return answer({{"message", "Not Found"}}, 404);
  const Json manifest = Json::parse(waiting.mapped());
  manifest.at("default_permissions").get_to(site.app.asked.permissions);
  manifest.at("default_events").get_to(site.app.asked.events);
  site.app.accepted = site.app.asked;
  site.webhooks.aim_at({manifest.at("hook_attributes").at("url").get<std::string>(), manifest_webhook_secret});
  return answer({{"id", std::stoi(app_id)},
                 {"html_url", site.web_url + "/apps/" + site.app.slug},
                 {"pem", GitHub::private_key()},
                 {"webhook_secret", manifest_webhook_secret},
                 {"client_id", client_id},
                 {"client_secret", client_secret}},
                201);
}

http::Response list_hook_deliveries(Call& call) {
  std::vector<Json> items;
  items.reserve(call.site.app.delivery_statuses.size());
  for (const int status : call.site.app.delivery_statuses)
    items.push_back({{"event", "push"}, {"status_code", status}});
  return call.page(items);
}

http::Response list_installed_repositories(Call& call) {
  const auto header = http::header(call.request.headers, "Authorization");
  const Token& token = found_in(call.site.tokens, std::string(header.substr(header.find(' ') + 1)));
  std::vector<Json> items;
  for (const auto& repo : call.site.repos) {
    const RepoState& state = repo->state();
    if (state.installed && state.installation() == token.installation) items.push_back(repository_json(state));
  }
  return call.page(items, "repositories");
}

http::Response list_branch_rules(Call& call) {
  const auto found = call.state().protections.find(call.arguments[0]);
  std::vector<Json> rules;
  if (found != call.state().protections.end() && found->second.ruleset) {
    rules.push_back({{"type", found->second.refuses_pushes ? "pull_request" : "non_fast_forward"}, {"ruleset_id", 1}});
    for (const auto& context : found->second.required_checks) {
      Json& rule = rules.emplace_back(Json{{"type", "required_status_checks"}, {"ruleset_id", 1}});
      rule["parameters"]["required_status_checks"][0]["context"] = context;
    }
  }
  for (const auto& type : call.site.oddities.rules_on_every_branch)
    rules.push_back({{"type", type}, {"ruleset_id", 1}});
  return call.page(rules);
}

http::Response get_ruleset(Call&) { return answer({{"id", 1}, {"current_user_can_bypass", "never"}}); }

}  // namespace

Oddities& oddities(Repo& repo) { return repo.state().site.oddities; }

AppRecord& app_record(Repo& repo) { return repo.state().site.app; }

void install_app(Repo& repo, const std::string& by) {
  RepoState& state = repo.state();
  const auto lock = state.lock();
  state.installed = true;
  Json payload{{"action", "created"}, {"sender", user_json(by)}};
  payload["installation"]["id"] = state.installation();
  const Json whole = repository_json(state);
  for (const char* key : {"id", "name", "full_name", "private"}) payload["repositories"][0][key] = whole.at(key);
  state.site.webhooks.enqueue("installation", text_of(payload));
}

std::optional<http::Response> serve_manifests(Site& site, const http::Request& request, const http::Target& target) {
  if (request.method != "POST") return std::nullopt;
  const std::string path = join(target.segments, "/");
  const bool is_form = path.ends_with("settings/apps/new");
  if (!is_form && !(path.starts_with("api/v3/app-manifests/") && path.ends_with("/conversions"))) return std::nullopt;
  const std::scoped_lock lock(site.mutex);
  return is_form ? accept_manifest(site, request, target.query) : convert_manifest(site, target.segments[3]);
}

std::vector<Route> app_routes() {
  return {{"GET", "app/hook/deliveries", list_hook_deliveries},
          {"GET", "installation/repositories", list_installed_repositories}};
}

std::vector<Route> ruleset_routes() {
  return {{"GET", "rules/branches/**", list_branch_rules}, {"GET", "rulesets/*", get_ruleset}};
}

}  // namespace mergebot::sandbox
