#include "gitea_kit/server.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <thread>
#include <utility>

namespace mergebot::gitea_kit {
namespace {

namespace fs = std::filesystem;

constexpr const char* site_admin = "root-of-site";
constexpr int nobody = 65534;

// Whatever would call another host is off. The cheap hash and the queues in memory only save time.
constexpr const char* app_ini = R"(APP_NAME = Gitea
RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {0}
DOMAIN = 127.0.0.1
ROOT_URL = http://127.0.0.1:{0}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$10$20
[oauth2]
JWT_SIGNING_ALGORITHM = ES256
[log]
LEVEL = Warn
[queue]
TYPE = channel
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[actions]
DEFAULT_ACTIONS_URL = self
[webhook]
ALLOWED_HOST_LIST = loopback
)";

/// Gitea will not run as root. Then it runs as nobody, from a copy that nobody can reach.
Strings command_for(const fs::path& program, const fs::path& home) {
  Strings words{program};
  if (geteuid() == 0) {
    fs::copy_file(program, home / "gitea");
    for (const auto& path : {home, home / "app.ini", home / "gitea"}) {
      if (chown(path.c_str(), nobody, nobody) != 0) throw std::system_error(errno, std::generic_category(), path);
    }
    words = {"setpriv", fmt::format("--reuid={}", nobody), fmt::format("--regid={}", nobody), "--clear-groups",
             home / "gitea"};
  }
  words.insert(words.begin(), {"env", "--chdir", home});
  words.insert(words.end(), {"--work-path", home, "--config", home / "app.ini"});
  return words;
}

}  // namespace

std::optional<fs::path> find_program() {
  if (const char* named = std::getenv("GITEA"); named != nullptr && *named != '\0') return fs::absolute(named);
  const auto path = demo::with_path({}).at("PATH");
  for (const auto folder : split(path, ":")) {
    if (const auto file = fs::path(folder) / "gitea"; access(file.c_str(), X_OK) == 0) return absolute(file);
  }
  return std::nullopt;
}

bool eventually(const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(150));
  }
  return true;
}

std::string base64(std::string_view bytes) {
  std::string text(bytes.size() * 2 + 4, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size())));
  return text;
}

Server::Server(const fs::path& program) {
  const int port = demo::free_port();
  url_ = fmt::format("http://127.0.0.1:{}", port);
  start(program, port);
  for (const char* login : {who::owner, who::writer, who::outsider, who::bot}) add_user(login);
  api(who::owner, "POST", "/orgs", {{"username", "acme"}});
  const int owners = api(who::owner, "GET", "/orgs/acme/teams").at(0).at("id");
  api(who::owner, "PUT", fmt::format("/teams/{}/members/{}", owners, who::bot));
  const Json units{{"repo.code", "write"}, {"repo.issues", "write"}, {"repo.pulls", "write"}, {"repo.actions", "read"}};
  add_team("core", {{"units_map", units}}, {who::writer});
}

void Server::start(const fs::path& program, int port) {
  const auto& home = directory_.path();
  std::ofstream(home / "app.ini") << fmt::format(app_ini, port);
  const auto gitea = command_for(program, home);
  const auto with = [&](const Strings& arguments) {
    auto words = gitea;
    words.insert(words.end(), arguments.begin(), arguments.end());
    return words;
  };
  const auto environment = demo::with_path({{"HOME", home}, {"USER", "gitea"}});
  const Strings first_user{"admin",
                           "user",
                           "create",
                           "--admin",
                           "--username",
                           site_admin,
                           "--password",
                           password_,
                           "--email",
                           "root@example.org",
                           "--must-change-password=false"};
  for (const auto& step : {Strings{"migrate"}, first_user}) {
    const auto result =
        process::run({.arguments = with(step), .environment = environment, .timeout = std::chrono::minutes(3)});
    if (!result.succeeded())
      throw std::runtime_error(fmt::format("gitea {} failed:\n{}{}", step[0], result.output, result.errors));
  }
  daemon_ = std::make_unique<demo::Daemon>(with({"web"}), environment, home / "pid");
  if (!eventually([&] { return !daemon_->running() || demo::answers(url_ + "/api/healthz"); }) || !daemon_->running()) {
    throw std::runtime_error("Gitea did not start:\n" + daemon_->stop());
  }
}

void Server::add_user(const std::string& login) {
  api(site_admin, "POST", "/admin/users",
      {{"username", login},
       {"email", login + "@example.org"},
       {"password", password_},
       {"must_change_password", false}});
}

std::string Server::new_token(const std::string& login, const Strings& scopes) {
  return api(login, "POST", "/users/" + login + "/tokens", {{"name", demo::random_secret()}, {"scopes", scopes}})
      .at("sha1");
}

void Server::add_team(const std::string& name, Json rights, const Strings& members) {
  rights.update({{"name", name}, {"includes_all_repositories", true}});
  const int team = api(who::owner, "POST", "/orgs/acme/teams", rights).at("id");
  for (const auto& login : members) api(who::owner, "PUT", fmt::format("/teams/{}/members/{}", team, login));
}

process::Environment Server::bot_settings(const std::string& login) {
  const auto address = fmt::format("127.0.0.1:{}", demo::free_port());
  const auto application = api(who::owner, "POST", "/user/applications/oauth2",
                               {{"name", "mergebot"},
                                {"confidential_client", true},
                                {"redirect_uris", Strings{"http://" + address + "/login/gitea/callback"}}});
  return {{"MERGEBOT_FORGE", "gitea"},
          {"MERGEBOT_FORGE_URL", url_},
          {"MERGEBOT_FORGE_TOKEN", new_token(login)},
          {"MERGEBOT_LISTEN", address},
          {"MERGEBOT_CLIENT_ID", application.at("client_id")},
          {"MERGEBOT_CLIENT_SECRET", application.at("client_secret")}};
}

http::Headers Server::signed_in_as(const std::string& login) const {
  return {{"Authorization", "Basic " + base64(login + ":" + password_)}};
}

http::Response Server::send(const std::string& method, const std::string& path, http::Headers headers,
                            const std::string& body) {
  headers.emplace("Content-Type", "application/json");
  return client_->send({method, url_ + path, std::move(headers), body}, {.timeout = std::chrono::minutes(1)});
}

Json Server::api(const std::string& by, const std::string& method, const std::string& path, const Json& body) {
  const auto response = send(method, "/api/v1" + path, signed_in_as(by), body.is_null() ? "" : body.dump());
  if (response.status / 100 != 2) {
    throw std::runtime_error(
        fmt::format("Gitea answered {} to {} {} by {}: {}", response.status, method, path, by, response.body));
  }
  return response.body.empty() ? Json() : Json::parse(response.body);
}

}  // namespace mergebot::gitea_kit
