#include "rest/oauth.hpp"

#include <fmt/core.h>

#include "forge/forge.hpp"
#include "http/url.hpp"
#include "rest/json.hpp"

namespace mergebot::rest {
namespace {

json::Document ask_about_sign_in(const OAuthClient& oauth, http::Client& client, http::Request request) {
  request.headers["Accept"] = "application/json";
  const auto response = client.send(request, {.timeout = std::chrono::seconds(10), .max_body_bytes = 1U << 20U});
  if (response.status != 200 && response.status != 400) {
    throw forge::Refused(forge::Cause::other,
                         fmt::format("{} answered {} with {}.", oauth.forge, request.target, response.status));
  }
  return json::Document(response.body);
}

}  // namespace

std::string authorization_url(const OAuthClient& oauth, const std::string& callback, const std::string& state) {
  return fmt::format("{}/login/oauth/authorize?client_id={}&redirect_uri={}&state={}&response_type=code{}",
                     oauth.web_url, http::percent_encode(oauth.id), http::percent_encode(callback),
                     http::percent_encode(state),
                     oauth.scope.empty() ? "" : "&scope=" + http::percent_encode(oauth.scope));
}

std::string login_for_code(const OAuthClient& oauth, http::Client& client, const std::string& callback,
                           const std::string& code) {
  const std::string form =
      fmt::format("grant_type=authorization_code&client_id={}&client_secret={}&redirect_uri={}&code={}",
                  http::percent_encode(oauth.id), http::percent_encode(oauth.secret), http::percent_encode(callback),
                  http::percent_encode(code));
  const auto grant = ask_about_sign_in(oauth, client,
                                       {"POST",
                                        oauth.web_url + "/login/oauth/access_token",
                                        {{"Content-Type", "application/x-www-form-urlencoded"}},
                                        form});
  // A refusal comes with status 200 or 400.
  if (grant["access_token"].is_null()) {
    const std::string reason = grant["error_description"].string_or(grant["error"].string_or("it gave no reason"));
    throw forge::Refused(forge::Cause::not_allowed,
                         oauth.forge + " refused the sign-in: " + shorten(one_line(reason), 300));
  }
  const auto user = ask_about_sign_in(
      oauth, client, {"GET", oauth.api_url + "/user", {{"Authorization", "Bearer " + grant["access_token"].string()}}});
  std::string login = user["login"].string();
  if (login.empty()) user["login"].reject("a login");
  return login;
}

}  // namespace mergebot::rest
