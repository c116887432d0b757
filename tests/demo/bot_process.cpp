#include "demo/bot_process.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>
#include <random>
#include <stdexcept>

#include "http/server.hpp"

namespace mergebot::demo {
namespace {

int free_port() {
  return http::Server({}, [](const http::Request&, const http::Respond&) {}).port();
}

std::string random_secret() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

}  // namespace

BotProcess::BotProcess(const std::filesystem::path& program, const std::filesystem::path& directory,
                       sandbox::GitHub& github)
    : admin_token_(random_secret()) {
  const std::string address = fmt::format("127.0.0.1:{}", free_port());
  url_ = "http://" + address;
  const std::string webhook_secret = random_secret();
  github.webhooks().aim_at({url_ + "/webhook", webhook_secret});
  std::ofstream(directory / "app.pem") << sandbox::GitHub::private_key();

  const char* path = std::getenv("PATH");
  const process::Command command{.arguments = {std::filesystem::absolute(program), "serve"},
                                 .environment = {{"PATH", path ? path : "/usr/bin"},
                                                 {"MERGEBOT_LISTEN", address},
                                                 {"MERGEBOT_PUBLIC_URL", url_},
                                                 {"MERGEBOT_DATA_DIR", directory / "data"},
                                                 {"MERGEBOT_GITHUB_URL", github.web_url()},
                                                 {"MERGEBOT_GITHUB_API_URL", github.api_url()},
                                                 {"MERGEBOT_APP_ID", sandbox::app_id},
                                                 {"MERGEBOT_PRIVATE_KEY_FILE", directory / "app.pem"},
                                                 {"MERGEBOT_CLIENT_ID", sandbox::client_id},
                                                 {"MERGEBOT_CLIENT_SECRET", sandbox::client_secret},
                                                 {"MERGEBOT_WEBHOOK_SECRET", webhook_secret},
                                                 {"MERGEBOT_ADMIN_TOKEN", admin_token_}},
                                 .timeout = std::chrono::days(7),
                                 .stop = stop_.get_token()};
  result_ = std::async(std::launch::async, process::run, command);
}

BotProcess::~BotProcess() { stop_.request_stop(); }

bool BotProcess::running() const {
  return result_.valid() && result_.wait_for(Duration(0)) == std::future_status::timeout;
}

bool BotProcess::ready() const {
  try {
    return client_->send({.target = url_ + "/readyz"}, {}).status == 200;
  } catch (const http::NetworkError&) {
    return false;
  }
}

void BotProcess::put(const std::string& path, const std::string& body) const {
  const auto response =
      client_->send({"PUT", url_ + "/api/v1" + path, {{"Authorization", "Bearer " + admin_token_}}, body}, {});
  if (response.status / 100 != 2) throw std::runtime_error("the bot refused " + path + ": " + response.body);
}

std::string BotProcess::stop() {
  stop_.request_stop();
  const auto result = result_.get();
  return result.output + result.errors;
}

}  // namespace mergebot::demo
