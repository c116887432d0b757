#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "base/clock.hpp"
#include "http/server.hpp"
#include "sandbox/repo.hpp"
#include "sandbox/traffic.hpp"
#include "sandbox/webhooks.hpp"

/// A small GitHub on the loopback interface, for tests and the demo: REST, git over HTTP, and webhooks.
namespace mergebot::sandbox {

constexpr const char* app_id = "4242";
constexpr const char* client_id = "Iv1.sandbox";
constexpr const char* client_secret = "sandbox-client-secret";
constexpr const char* bot_handle = "mergebot";
constexpr const char* app_owner = "acme";

struct Options {
  /// The bot is the App "mergebot[bot]", or else the account "mergebot" with a token.
  bool bot_is_app = true;
  /// Without this permission, a push that changes a workflow file is refused.
  bool bot_may_change_workflows = true;
  /// How many requests are served at once.
  int threads = 3;
};

class GitHub {
 public:
  /// Keeps its repositories under `directory`.
  GitHub(const Clock& clock, const std::filesystem::path& directory, const Options& options = {});
  ~GitHub();
  GitHub(const GitHub&) = delete;
  GitHub& operator=(const GitHub&) = delete;

  [[nodiscard]] std::string web_url() const;
  [[nodiscard]] std::string api_url() const;
  [[nodiscard]] std::string bot_login() const;
  [[nodiscard]] static std::string private_key();
  [[nodiscard]] static std::string account_token();
  /// Every token that was ever valid here.
  [[nodiscard]] Strings tokens() const;
  /// Installation tokens stop working before their hour is up.
  void revoke_tokens();

  /// "owner/name", with the bot installed and one commit on `main`.
  Repo& create_repository(const std::string& name, const Files& files = {{"README.md", "# Widgets\n"}});
  /// "org/team". A team that was never set answers 404.
  void set_team(const std::string& team, const Strings& members);
  void set_profile_name(const std::string& login, const std::string& name);
  /// How many of this hour's 5,000 requests are left.
  void set_allowance(int remaining);
  /// Off, requests are neither counted nor limited, as on an Enterprise Server.
  void set_rate_limiting(bool on);

  [[nodiscard]] Webhooks& webhooks();
  [[nodiscard]] Traffic& traffic();

 private:
  std::unique_ptr<Site> site_;
  std::unique_ptr<http::Server> server_;
  std::unique_ptr<http::Server> storage_;  // logs and artifacts come from another origin
};

}  // namespace mergebot::sandbox
