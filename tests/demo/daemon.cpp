#include "demo/daemon.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>
#include <random>
#include <utility>

#include "http/client.hpp"
#include "http/server.hpp"

namespace mergebot::demo {

Daemon::Daemon(const Strings& arguments, process::Environment environment, std::filesystem::path pid_file)
    : pid_file_(std::move(pid_file)) {
  process::Command command{.arguments = {"sh", "-c", R"(echo $$ >"$0" && exec "$@")", pid_file_},
                           .environment = with_path(std::move(environment)),
                           .timeout = std::chrono::days(7),
                           .stop = stop_.get_token()};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  result_ = std::async(std::launch::async, process::run, command);
}

Daemon::~Daemon() { stop_.request_stop(); }

bool Daemon::running() const { return result_.valid() && result_.wait_for(Duration(0)) == std::future_status::timeout; }

int Daemon::pid() const {
  int pid = 0;
  std::ifstream(pid_file_) >> pid;
  return pid;
}

std::string Daemon::stop() {
  stop_.request_stop();
  const auto result = result_.get();
  return result.output + result.errors;
}

process::Environment with_path(process::Environment environment) {
  const char* path = std::getenv("PATH");
  environment["PATH"] = path ? path : "/usr/bin";
  return environment;
}

std::string random_secret() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

int free_port() {
  return http::Server({}, [](const http::Request&, const http::Respond&) {}).port();
}

bool answers(const std::string& url) {
  try {
    return http::make_client({})->send({.target = url}, {}).status == 200;
  } catch (const http::NetworkError&) {
    return false;
  }
}

}  // namespace mergebot::demo
