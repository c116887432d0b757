#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "demo/daemon.hpp"
#include "http/client.hpp"
#include "support/temporary_directory.hpp"

/// A real Gitea on the loopback interface, for tests and the demo.
namespace mergebot::gitea_kit {

using Json = nlohmann::json;

/// The people around the organization acme.
namespace who {
constexpr const char* owner = "carol";
constexpr const char* writer = "bob";      // through the team acme/core, whose rights are by unit
constexpr const char* outsider = "alice";  // contributes from a fork
constexpr const char* bot = "mergebot";    // an owner too
}  // namespace who

inline const Strings bot_scopes{"write:repository", "write:issue", "read:organization", "read:user"};

constexpr const char* how_to_get_gitea =
    "Put the program `gitea` on PATH or name it in $GITEA, or install micromamba and run scripts/gitea --install.";

/// $GITEA, or else the one on PATH.
[[nodiscard]] std::optional<std::filesystem::path> find_program();

/// Polls, since a real server keeps its own time. False after a minute.
[[nodiscard]] bool eventually(const std::function<bool()>& holds);

[[nodiscard]] std::string base64(std::string_view bytes);

class Server {
 public:
  explicit Server(const std::filesystem::path& program);

  [[nodiscard]] const std::string& url() const { return url_; }
  /// Everybody's.
  [[nodiscard]] const std::string& password() const { return password_; }

  void add_user(const std::string& login);
  [[nodiscard]] std::string new_token(const std::string& login, const Strings& scopes = bot_scopes);
  /// Of acme, with all its repositories. `rights` are the fields of Gitea's CreateTeamOption.
  void add_team(const std::string& name, Json rights, const Strings& members);
  /// The settings with which `mergebot serve` uses this server, also for signing in, as the account `login`.
  [[nodiscard]] process::Environment bot_settings(const std::string& login = who::bot);

  /// `path` is below /api/v1. Throws std::runtime_error for a refusal.
  Json api(const std::string& by, const std::string& method, const std::string& path, const Json& body = {});
  /// `path` is below the site's root.
  [[nodiscard]] http::Response send(const std::string& method, const std::string& path, http::Headers headers,
                                    const std::string& body = {});
  [[nodiscard]] http::Headers signed_in_as(const std::string& login) const;

 private:
  void start(const std::filesystem::path& program, int port);

  testing::TemporaryDirectory directory_;
  std::string url_;
  std::string password_ = demo::random_secret();
  std::unique_ptr<http::Client> client_ = http::make_client({});
  std::unique_ptr<demo::Daemon> daemon_;
};

}  // namespace mergebot::gitea_kit
