#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "base/time.hpp"

namespace mergebot::config {

using Environment = std::map<std::string, std::string>;

constexpr std::string_view default_data_dir = "./data";
/// The file that store_app() writes there.
constexpr std::string_view stored_app_name = "github-app.yaml";

enum class ForgeKind { github, gitea, forgejo };

/// As people write it: "GitHub".
[[nodiscard]] std::string name_of(ForgeKind kind);

/// How one running service is set up. config/mergebot.yaml describes each setting.
struct Service {
  std::string host = "127.0.0.1";
  int port = 8080;  // 0 takes a free one
  std::filesystem::path data_dir{default_data_dir};
  // URLs have no final slash.
  std::string public_url;
  ForgeKind forge = ForgeKind::github;
  std::string forge_url;  // these two are empty for GitHub, which has settings of its own
  std::string forge_token;
  std::string forge_moved_from;  // the same server's former URL
  std::string github_url = "https://github.com";
  std::string github_api_url = "https://api.github.com";
  std::string app_id;       // with `private_key`, or else `github_token`
  std::string private_key;  // PEM
  std::string github_token;
  std::string client_id;  // with `client_secret`, lets people sign in with the forge
  std::string client_secret;
  std::string webhook_secret;  // these two, if empty, are generated when the service starts
  std::string admin_token;
  std::string previous_webhook_secret;  // also accepted, while the forge is being given the new one
  Strings allowed_owners;
  Strings handles;  // without "@"
  Duration reconcile_interval = std::chrono::seconds(60);
  MapIgnoringCase<std::string> channels;  // name to URL, which is a secret
  std::string https_proxy;
  std::string no_proxy;
  std::string ca_file;
  std::string signing_key;     // in OpenSSH's form
  std::string committer_name;  // both are empty, or neither
  std::string committer_email;
  std::string log_level = "info";

  [[nodiscard]] bool has_credentials() const {
    return !app_id.empty() || !github_token.empty() || !forge_token.empty();
  }
  /// Where people reach the forge.
  [[nodiscard]] const std::string& web_url() const { return forge == ForgeKind::github ? github_url : forge_url; }
};

enum class Credentials { required, optional };

/// Reads the YAML `file`, if there is one, and the environment, which wins; an empty variable counts as unset.
/// If they hold no credentials, it adds what store_app() left in the data directory.
/// Writes nothing. Throws InputError with one line for each fault, which names the setting and never shows a secret.
[[nodiscard]] Service load_service(const std::optional<std::filesystem::path>& file, const Environment& environment,
                                   Credentials credentials = Credentials::required);

/// Keeps the App's ID and secrets, and the URLs that go with them, in the data directory. Throws InputError.
void store_app(const Service& service);
/// The text of that file, with each secret that it names by a file written out. Throws InputError.
[[nodiscard]] std::string stored_app_with_secrets(const std::filesystem::path& file);

/// Without its final slash. Throws InputError unless it is a plain http(s) URL.
[[nodiscard]] std::string checked_base_url(const std::string& text);

/// The data directory alone, for commands that need no credentials. Nothing if it is not set.
[[nodiscard]] std::optional<std::filesystem::path> configured_data_dir(const std::optional<std::filesystem::path>& file,
                                                                       const Environment& environment);

/// A warning for each variable that looks like a misspelling of ours. Not an error: Kubernetes adds MERGEBOT_* names.
[[nodiscard]] Strings misspelt_variables(const Environment& environment);

}  // namespace mergebot::config
