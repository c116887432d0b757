#include <fmt/format.h>

#include "sandbox/routes.hpp"
#include "sandbox/serving.hpp"

namespace mergebot::sandbox {
namespace {

/// Nobody has a password here: the page asks whom the visitor would like to be.
http::Response ask_who_signs_in(const Site& site, const http::Request& request) {
  std::set<std::string> logins{"somebody-else"};
  for (const auto& repo : site.repos) {
    for (const auto& [login, role] : repo->state().roles) logins.insert(login);
  }
  logins.erase(site.bot_login());
  std::string page =
      R"(<!doctype html><link rel="icon" href="data:,"><title>Sandbox GitHub</title><h1>Sign in as</h1>)";
  for (const auto& login : logins) {
    page += fmt::format(R"(<p><a href="{0}&login={1}">{1}</a>)", replace_all(request.target, "\"", "%22"), login);
  }
  return {200, {{"Content-Type", "text/html"}}, page};
}

http::Response authorize(Site& site, const http::Request& request, http::Query query) {
  if (query["client_id"] != client_id) return {.status = 404};
  if (query["login"].empty()) return ask_who_signs_in(site, request);
  const std::string code = fmt::format("code{}", site.next_id());
  site.sign_in_codes[code] = {query["login"], query["redirect_uri"]};
  const auto back =
      fmt::format("{}?code={}&state={}", query["redirect_uri"], code, http::percent_encode(query["state"]));
  return {302, {{"Location", back}}};
}

http::Response exchange_code(Site& site, http::Query form) {
  if (form["client_id"] != client_id || form["client_secret"] != client_secret) {
    return answer({{"error", "incorrect_client_credentials"}});
  }
  const auto grant = site.sign_in_codes.extract(form["code"]);
  if (!grant) return answer({{"error", "bad_verification_code"}});
  if (grant.mapped().callback != form["redirect_uri"]) return answer({{"error", "redirect_uri_mismatch"}});
  const std::string token = fmt::format("ghu_sandbox{}", site.next_id());
  site.user_tokens["Bearer " + token] = grant.mapped().login;
  return answer({{"access_token", token}, {"token_type", "bearer"}});
}

}  // namespace

std::optional<http::Response> serve_oauth(Site& site, const http::Request& request, const http::Target& target) {
  const std::string route = request.method + " " + join(target.segments, "/");
  if (!contains(route, " login/oauth/") && route != "GET api/v3/user") return std::nullopt;
  const std::scoped_lock lock(site.mutex);
  if (route == "GET login/oauth/authorize") return authorize(site, request, target.query);
  if (route == "POST login/oauth/access_token") return exchange_code(site, http::parse_form(request.body).value());
  const auto user = site.user_tokens.find(std::string(http::header(request.headers, "Authorization")));
  if (user == site.user_tokens.end()) return std::nullopt;
  return answer(user_json(user->second));
}

}  // namespace mergebot::sandbox
