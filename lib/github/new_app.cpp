#include "github/new_app.hpp"

#include <fmt/core.h>

#include "github/credentials.hpp"
#include "http/url.hpp"

namespace mergebot::github {

std::string new_app_url(const std::string& web_url, const std::string& organization, const std::string& state) {
  const std::string owner = organization.empty() ? "" : "/organizations/" + http::percent_encode(organization);
  return fmt::format("{}{}/settings/apps/new?state={}", web_url, owner, http::percent_encode(state));
}

NewApp app_for_code(const std::string& api_url, http::Client& client, Clock& clock, const std::string& code) {
  FixedToken nobody("the set-up", "");
  const Call call{.method = "POST",
                  .target = fmt::format("/app-manifests/{}/conversions", path_segment(code)),
                  .repeatable = false};
  const auto app = Pipeline(dialect, api_url, client, clock).send(call, nobody, forge::Urgency::normal).document();
  return {.id = std::to_string(app["id"].integer()),
          .private_key = app["pem"].string(),
          .webhook_secret = app["webhook_secret"].string_or(""),
          .client_id = app["client_id"].string_or(""),
          .client_secret = app["client_secret"].string_or(""),
          .installation_url = app["html_url"].string_or("") + "/installations/new"};
}

}  // namespace mergebot::github
