#pragma once

#include <string>

#include "base/clock.hpp"
#include "http/client.hpp"

/// Making an App from a manifest.
namespace mergebot::github {

struct NewApp {
  std::string id;
  std::string private_key;
  std::string webhook_secret;
  std::string client_id;
  std::string client_secret;
  std::string installation_url;  // where its owner chooses the repositories
};

/// Where a browser posts the manifest. With no `organization`, the App is the visitor's own.
[[nodiscard]] std::string new_app_url(const std::string& web_url, const std::string& organization,
                                      const std::string& state);

/// A code works once, so the result cannot be had again. Throws forge::Refused or TransientError.
[[nodiscard]] NewApp app_for_code(const std::string& api_url, http::Client& client, Clock& clock,
                                  const std::string& code);

}  // namespace mergebot::github
