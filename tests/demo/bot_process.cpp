#include "demo/bot_process.hpp"

#include <fmt/core.h>

#include <fstream>
#include <stdexcept>
#include <utility>

namespace mergebot::demo {
namespace {

process::Environment as_app_of(const sandbox::GitHub& github, const std::filesystem::path& directory,
                               process::Environment settings) {
  std::ofstream(directory / "app.pem") << sandbox::GitHub::private_key();
  settings.insert({{"MERGEBOT_GITHUB_URL", github.web_url()},
                   {"MERGEBOT_GITHUB_API_URL", github.api_url()},
                   {"MERGEBOT_APP_ID", sandbox::app_id},
                   {"MERGEBOT_PRIVATE_KEY_FILE", directory / "app.pem"},
                   {"MERGEBOT_CLIENT_ID", sandbox::client_id},
                   {"MERGEBOT_CLIENT_SECRET", sandbox::client_secret}});
  return settings;
}

}  // namespace

BotProcess::BotProcess(const std::filesystem::path& program, const std::filesystem::path& directory,
                       process::Environment settings)
    : program_(absolute(program)),
      directory_(directory),
      settings_(std::move(settings)),
      admin_token_(random_secret()),
      webhook_secret_(random_secret()) {
  if (!settings_.contains("MERGEBOT_LISTEN")) settings_["MERGEBOT_LISTEN"] = fmt::format("127.0.0.1:{}", free_port());
  url_ = "http://" + settings_.at("MERGEBOT_LISTEN");
  settings_.insert({{"MERGEBOT_PUBLIC_URL", url_},
                    {"MERGEBOT_DATA_DIR", directory / "data"},
                    {"MERGEBOT_WEBHOOK_SECRET", webhook_secret_},
                    {"MERGEBOT_ADMIN_TOKEN", admin_token_}});
  start();
}

BotProcess::BotProcess(const std::filesystem::path& program, const std::filesystem::path& directory,
                       sandbox::GitHub& github, process::Environment settings)
    : BotProcess(program, directory, as_app_of(github, directory, std::move(settings))) {
  github.webhooks().aim_at({url_ + "/webhook", webhook_secret_});
}

void BotProcess::start() {
  daemon_ = std::make_unique<Daemon>(Strings{program_, "serve"}, settings_, directory_ / "bot.pid");
}

process::Result BotProcess::run(const Strings& arguments, process::Environment changes) const {
  changes.insert(settings_.begin(), settings_.end());
  process::Command command{.arguments = {program_}, .environment = with_path(std::move(changes))};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return process::run(command);
}

void BotProcess::put(const std::string& path, const std::string& body) const {
  const auto response =
      client_->send({"PUT", url_ + "/api/v1" + path, {{"Authorization", "Bearer " + admin_token_}}, body}, {});
  if (response.status / 100 != 2) throw std::runtime_error("the bot refused " + path + ": " + response.body);
}

}  // namespace mergebot::demo
