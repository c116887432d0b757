#include "demo/bot_process.hpp"

#include <fmt/core.h>

#include <fstream>
#include <random>
#include <stdexcept>
#include <utility>

namespace mergebot::demo {
namespace {

std::string random_secret() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

}  // namespace

BotProcess::BotProcess(const std::filesystem::path& program, const std::filesystem::path& directory,
                       sandbox::GitHub& github, process::Environment settings)
    : admin_token_(random_secret()), webhook_secret_(random_secret()) {
  const std::string address = fmt::format("127.0.0.1:{}", free_port());
  url_ = "http://" + address;
  github.webhooks().aim_at({url_ + "/webhook", webhook_secret_});
  std::ofstream(directory / "app.pem") << sandbox::GitHub::private_key();

  settings.insert({{"MERGEBOT_LISTEN", address},
                   {"MERGEBOT_PUBLIC_URL", url_},
                   {"MERGEBOT_DATA_DIR", directory / "data"},
                   {"MERGEBOT_GITHUB_URL", github.web_url()},
                   {"MERGEBOT_GITHUB_API_URL", github.api_url()},
                   {"MERGEBOT_APP_ID", sandbox::app_id},
                   {"MERGEBOT_PRIVATE_KEY_FILE", directory / "app.pem"},
                   {"MERGEBOT_CLIENT_ID", sandbox::client_id},
                   {"MERGEBOT_CLIENT_SECRET", sandbox::client_secret},
                   {"MERGEBOT_WEBHOOK_SECRET", webhook_secret_},
                   {"MERGEBOT_ADMIN_TOKEN", admin_token_}});
  daemon_ = std::make_unique<Daemon>(Strings{std::filesystem::absolute(program), "serve"}, std::move(settings),
                                     directory / "bot.pid");
}

void BotProcess::put(const std::string& path, const std::string& body) const {
  const auto response =
      client_->send({"PUT", url_ + "/api/v1" + path, {{"Authorization", "Bearer " + admin_token_}}, body}, {});
  if (response.status / 100 != 2) throw std::runtime_error("the bot refused " + path + ": " + response.body);
}

}  // namespace mergebot::demo
