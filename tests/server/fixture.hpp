#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <string>

#include "engine/app/engine.hpp"
#include "http/client.hpp"
#include "sandbox/github.hpp"
#include "server/app/service.hpp"
#include "support/manual_clock.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::testing {

constexpr const char* widgets = "/repos/acme/widgets";

inline std::string rules_named(const std::string& name) {
  return "- name: " + name + "\n  patterns: [src]\n  approved_by: [mara]\n  mandatory_checks_name: [pull]\n";
}

struct ApiAnswer {
  int status = 0;
  nlohmann::json json;
  http::Headers headers;

  [[nodiscard]] std::string error() const { return json.value("error", ""); }
};

/// A service beside a sandbox GitHub, without background workers.
struct ServiceFixture {
  ServiceFixture() { restart(); }

  void restart() {
    service.reset();
    service.emplace(configuration, clock);
    github.webhooks().aim_at({url("/webhook"), configuration.webhook_secret});
  }

  [[nodiscard]] std::string url(const std::string& path) const {
    return "http://127.0.0.1:" + std::to_string(service->port()) + path;
  }

  ApiAnswer api(const std::string& method, const std::string& path, const std::string& body = {},
                http::Headers headers = {}) const {
    headers.emplace("Authorization", "Bearer " + configuration.admin_token);
    const auto response = client->send({method, url("/api/v1" + path), headers, body}, {});
    return {response.status, nlohmann::json::parse(response.body), response.headers};
  }

  ApiAnswer repo_api(const std::string& method, const std::string& path, const std::string& body = {},
                     const http::Headers& headers = {}) const {
    return api(method, widgets + path, body, headers);
  }

  ManualClock clock;
  TemporaryDirectory directory;
  sandbox::GitHub github{clock, directory.path() / "github"};
  config::Service configuration{.port = 0,
                                .data_dir = directory.path() / "data",
                                .github_url = github.web_url(),
                                .github_api_url = github.api_url(),
                                .app_id = sandbox::app_id,
                                .private_key = sandbox::GitHub::private_key(),
                                .webhook_secret = "hook secret",
                                .admin_token = "admin-token"};
  std::optional<server::Service> service;
  std::unique_ptr<http::Client> client = http::make_client({});
};

}  // namespace mergebot::testing
