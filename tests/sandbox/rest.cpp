#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "sandbox/crypto.hpp"
#include "sandbox/routes.hpp"
#include "sandbox/serving.hpp"

namespace mergebot::sandbox {
namespace {

using namespace std::chrono_literals;

std::int64_t unix_seconds(Instant time) {
  return std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
}

std::string credential(const http::Request& request) {
  const auto value = http::header(request.headers, "Authorization");
  return std::string(value.substr(value.find(' ') + 1));
}

void require_jwt(const Call& call) {
  const auto text = verified_claims(credential(call.request));
  if (!text || !call.site.options.bot_is_app) throw Rejected(401, "A JSON web token could not be decoded");
  const Json claims = Json::parse(*text);
  const auto now = unix_seconds(call.site.now());
  const auto expires = claims.at("exp").get<std::int64_t>();
  if (replace_all(claims.at("iss").dump(), "\"", "") != app_id) throw Rejected(401, "Integration not found");
  if (claims.at("iat").get<std::int64_t>() > now || expires <= now || expires > now + 600) {
    throw Rejected(401, "The token's times are not acceptable");
  }
}

http::Response get_app(Call& call) {
  return answer({{"id", std::stoi(app_id)},
                 {"slug", call.site.app.slug},
                 {"name", call.site.app.slug},
                 {"owner", user_json(app_owner)},
                 {"permissions", call.site.app.asked.permissions},
                 {"events", call.site.app.asked.events}});
}

Json installation_json(const RepoState& repo) {
  return {{"id", repo.installation()},
          {"account", user_json(repo.owner())},
          {"suspended_at", nullptr},
          {"permissions", repo.site.app.accepted.permissions},
          {"events", repo.site.app.accepted.events}};
}

http::Response get_installation(Call& call) { return answer(installation_json(call.state())); }

http::Response list_installations(Call& call) {
  std::vector<Json> items;
  for (const auto& repo : call.site.repos) {
    const Json item = installation_json(repo->state());
    if (!repo->state().upstream && std::find(items.begin(), items.end(), item) == items.end()) items.push_back(item);
  }
  return call.page(items);
}

http::Response create_token(Call& call) {
  const auto& repos = call.site.repos;
  const auto installed = [&](const auto& repo) {
    return !repo->state().upstream && repo->state().installation() == call.id();
  };
  if (std::none_of(repos.begin(), repos.end(), installed)) throw Rejected(404, "Not Found");
  const std::string token = fmt::format("ghs_sandbox{}", call.site.next_id());
  const Instant expires_at = call.site.now() + 1h;
  call.site.tokens[token] = {call.id(), expires_at, call.site.now() + call.site.oddities.tokens_unknown_for,
                             call.site.now() + call.site.oddities.tokens_ungranted_for};
  return answer({{"token", token}, {"expires_at", format_time(expires_at)}}, 201);
}

http::Response profile(const Site& site, const std::string& login) {
  Json json = user_json(login);
  const auto name = site.profile_names.find(login);
  json["name"] = name == site.profile_names.end() ? Json() : Json(name->second);
  return answer(json);
}

http::Response get_own_profile(Call& call) {
  if (call.site.options.bot_is_app) throw Rejected(403, "Resource not accessible by integration");
  return profile(call.site, call.bot());
}

http::Response list_team_members(Call& call) {
  std::vector<Json> members;
  for (const auto& login : found_in(call.site.teams, join(call.arguments, "/"))) members.push_back(user_json(login));
  return call.page(members);
}

http::Response get_permission(Call& call) {
  const RepoState& repo = call.state();
  const auto found = repo.roles.find(call.arguments[0]);
  const Role role = found != repo.roles.end() ? found->second : repo.is_private ? Role::none : Role::read;
  const Role coarse = role == Role::maintain ? Role::write : role == Role::triage ? Role::read : role;
  Json user = user_json(call.arguments[0]);
  user["permissions"] = {{"pull", role >= Role::read},
                         {"triage", role >= Role::triage},
                         {"push", role >= Role::write},
                         {"maintain", role >= Role::maintain},
                         {"admin", role >= Role::admin}};
  return answer(
      {{"permission", name_of(coarse)}, {"role_name", role == Role::none ? "" : name_of(role)}, {"user", user}});
}

http::Response get_branch(Call& call) {
  const std::string& name = call.arguments[0];
  const Sha tip = call.state().tip(name);
  if (tip.empty()) throw Rejected(404, "Branch not found");
  const auto found = call.state().protections.find(name);
  const bool guarded = found != call.state().protections.end();
  Json protection{{"enabled", guarded && !found->second.ruleset}};
  if (protection["enabled"]) protection["required_status_checks"]["contexts"] = found->second.required_checks;
  return answer({{"name", name},
                 {"commit", {{"sha", tip}}},
                 {"protected", guarded || !call.site.oddities.rules_on_every_branch.empty()},
                 {"protection", protection}});
}

std::vector<Route> site_routes() {
  std::vector<Route> routes{{"GET", "app", get_app},
                            {"GET", "app/installations", list_installations},
                            {"POST", "app/installations/*/access_tokens", create_token},
                            {"GET", "user", get_own_profile},
                            {"GET", "users/*", [](Call& call) { return profile(call.site, call.arguments[0]); }},
                            {"GET", "orgs/*/teams/*/members", list_team_members}};
  for (const auto& route : app_routes()) routes.push_back(route);
  return routes;
}

std::vector<Route> repository_routes() {
  std::vector<Route> routes{{"GET", "", [](Call& call) { return answer(repository_json(call.state())); }},
                            {"GET", "installation", get_installation},
                            {"GET", "collaborators/*/permission", get_permission},
                            {"GET", "branches/**", get_branch}};
  for (const auto& more : {issue_routes(), history_routes(), ci_routes(), ruleset_routes()})
    routes.insert(routes.end(), more.begin(), more.end());
  return routes;
}

std::optional<Strings> match_route(std::string_view path, const Strings& segments) {
  const auto parts = path.empty() ? std::vector<std::string_view>() : split(path, "/");
  Strings arguments;
  for (std::size_t at = 0; at < parts.size(); ++at) {
    if (at == segments.size()) return std::nullopt;
    if (parts[at] == "**") return Strings{join({segments.begin() + static_cast<long>(at), segments.end()}, "/")};
    if (parts[at] == "*") {
      arguments.push_back(segments[at]);
    } else if (parts[at] != segments[at]) {
      return std::nullopt;
    }
  }
  if (parts.size() != segments.size()) return std::nullopt;
  return arguments;
}

/// Takes the segments that name a repository off the front. Returns a redirect if that is a former name.
std::optional<http::Response> enter_repository(Call& call, Strings& segments) {
  if (segments.size() >= 2 && segments[0] == "repositories") {
    for (const auto& repo : call.site.repos) {
      if (std::to_string(repo->state().id) == segments[1]) call.repo = repo.get();
    }
    if (!call.repo) throw Rejected(404, "Not Found");
    segments.erase(segments.begin(), segments.begin() + 2);
  } else if (segments.size() >= 3 && segments[0] == "repos") {
    const std::string name = segments[1] + "/" + segments[2];
    call.repo = call.site.find(name);
    if (!call.repo) throw Rejected(404, "Not Found");
    if (!equals_ignoring_case(name, call.state().name)) {
      auto moved = answer({{"message", "Moved Permanently"}}, call.request.method == "GET" ? 301 : 307);
      moved.headers["Location"] = call.site.web_url + replace_all(call.request.target, "/repos/" + name,
                                                                  fmt::format("/repositories/{}", call.state().id));
      return moved;
    }
    segments.erase(segments.begin(), segments.begin() + 3);
  }
  return std::nullopt;
}

void require_token(const Call& call) {
  const std::string token = credential(call.request);
  if (token.empty() && call.repo && call.request.method == "GET" && !call.site.oddities.requires_sign_in) {
    if (call.state().is_private) throw Rejected(404, "Not Found");
    return;
  }
  if (!call.site.accepts(token) || call.site.is_too_new(token, &Token::known_at))
    throw Rejected(401, "Bad credentials");
  if (call.site.is_too_new(token, &Token::granted_at)) {
    if (call.repo ? call.state().is_private : contains(call.request.target, "/orgs/")) throw Rejected(404, "Not Found");
    if (call.request.method != "GET") throw Rejected(403, "Resource not accessible by integration");
  }
  if (call.site.allowance <= 0) throw Rejected(403, "API rate limit exceeded");
  if (!call.repo || !call.site.options.bot_is_app) return;
  const bool reads_public = call.request.method == "GET" && !call.state().is_private;
  const bool granted = call.state().installed && call.site.tokens.at(token).installation == call.state().installation();
  if (!reads_public && !granted) {
    throw Rejected(404, "Not Found");
  }
}

bool is_for_the_app(const Strings& segments) {
  return !segments.empty() && (segments.front() == "app" || segments.back() == "installation");
}

http::Response dispatch(Call& call, Strings segments) {
  if (http::header(call.request.headers, "User-Agent").empty()) throw Rejected(403, "A User-Agent is required");
  if (auto moved = enter_repository(call, segments)) return *moved;
  if (is_for_the_app(segments)) {
    require_jwt(call);
    if (call.repo && !call.state().installed) throw Rejected(404, "Not Found");
  } else {
    require_token(call);
  }
  if (!call.request.body.empty()) call.body = Json::parse(call.request.body);
  for (const auto& route : call.repo ? repository_routes() : site_routes()) {
    auto arguments = route.method == call.request.method ? match_route(route.path, segments) : std::nullopt;
    if (!arguments) continue;
    call.arguments = std::move(*arguments);
    return route.serve(call);
  }
  call.site.traffic.note_mistake("unknown route: " + call.request.method + " " + call.request.target);
  throw Rejected(404, "Not Found");
}

void apply_etag(const http::Request& request, http::Response& response) {
  if (request.method != "GET" || response.status != 200) return;
  // An ETag holds only for the token that got it.
  const std::string etag = fmt::format("W/\"{:x}\"", std::hash<std::string>()(credential(request) + response.body));
  if (http::header(request.headers, "If-None-Match") == etag) response = {.status = 304};
  response.headers["ETag"] = etag;
}

void charge(Site& site, http::Response& response) {
  if (response.status != 304 && site.allowance > 0) --site.allowance;
  response.headers.insert({{"X-RateLimit-Limit", std::to_string(hourly_allowance)},
                           {"X-RateLimit-Remaining", std::to_string(site.allowance)},
                           {"X-RateLimit-Reset", std::to_string(unix_seconds(site.allowance_resets_at))},
                           {"X-RateLimit-Resource", "core"}});
}

}  // namespace

http::Response answer(const Json& json, int status) {
  return {status, {{"Content-Type", "application/json; charset=utf-8"}}, text_of(json)};
}

std::int64_t Call::id() const {
  const std::string& text = arguments.at(0);
  std::int64_t value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc())
    throw Rejected(404, "Not Found");
  return value;
}

std::string Call::option(const std::string& name, const std::string& otherwise) const {
  const auto found = query.find(name);
  return found == query.end() ? otherwise : found->second;
}

std::string Call::field(const std::string& name) const {
  return body.contains(name) ? body.at(name).get<std::string>() : std::string();
}

http::Response Call::page(const std::vector<Json>& items, const std::string& key) const {
  const auto size = std::clamp(std::stoul(option("per_page", "30")), 1UL, 100UL);
  const auto wanted = std::max(std::stoul(option("page", "1")), 1UL);
  Json shown = Json::array();
  for (auto at = (wanted - 1) * size; at < std::min(items.size(), wanted * size); ++at) shown.push_back(items[at]);
  auto response = answer(key.empty() ? shown : Json{{"total_count", items.size()}, {key, shown}});
  if (wanted * size >= items.size()) return response;

  std::string link = site.web_url + request.target.substr(0, request.target.find('?')) + "?";
  for (const auto& [name, value] : query) {
    if (name != "page") link += name + "=" + http::percent_encode(value) + "&";
  }
  response.headers["Link"] = fmt::format(R"(<{0}page={1}>; rel="next", <{0}page={2}>; rel="last")", link, wanted + 1,
                                         (items.size() + size - 1) / size);
  return response;
}

http::Response serve_rest(Site& site, const http::Request& request, http::Target target) {
  const std::scoped_lock lock(site.mutex);
  if (site.now() >= site.allowance_resets_at) {
    site.allowance = hourly_allowance;
    site.allowance_resets_at = site.now() + 1h;
  }
  Call call{site, request, std::move(target.query)};
  http::Response response;
  try {
    response = dispatch(call, target.segments);
  } catch (const Rejected& rejection) {
    response = answer({{"message", rejection.what()}}, rejection.status());
  }
  apply_etag(request, response);
  if (!site.oddities.sunset.empty()) response.headers["Sunset"] = site.oddities.sunset;
  response.headers["Date"] =
      fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(static_cast<std::time_t>(unix_seconds(site.now()))));
  if (site.rate_limiting && !is_for_the_app(target.segments)) charge(site, response);
  return response;
}

}  // namespace mergebot::sandbox
