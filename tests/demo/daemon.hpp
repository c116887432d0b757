#pragma once

#include <filesystem>
#include <future>
#include <stop_token>
#include <string>

#include "process/process.hpp"

namespace mergebot::demo {

/// A server that runs for as long as this object lives, and then gets SIGKILL.
class Daemon {
 public:
  /// PATH is added to `environment`.
  Daemon(const Strings& arguments, process::Environment environment, std::filesystem::path pid_file);
  ~Daemon();
  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;

  [[nodiscard]] bool running() const;
  /// Known once the server answers.
  [[nodiscard]] int pid() const;
  /// Ends the process, and returns its log.
  std::string stop();

 private:
  std::filesystem::path pid_file_;
  std::stop_source stop_;
  std::future<process::Result> result_;
};

/// Adds this process's PATH.
[[nodiscard]] process::Environment with_path(process::Environment environment);
[[nodiscard]] std::string random_secret();
/// On the loopback interface.
[[nodiscard]] int free_port();
/// With a 200.
[[nodiscard]] bool answers(const std::string& url);

}  // namespace mergebot::demo
