#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "demo/daemon.hpp"
#include "http/client.hpp"
#include "sandbox/github.hpp"

namespace mergebot::demo {

/// `mergebot serve`, for as long as this object lives.
class BotProcess {
 public:
  /// `settings` name the forge.
  BotProcess(const std::filesystem::path& program, const std::filesystem::path& directory,
             process::Environment settings);
  /// Installed as the sandbox's App.
  BotProcess(const std::filesystem::path& program, const std::filesystem::path& directory, sandbox::GitHub& github,
             process::Environment settings = {});

  [[nodiscard]] const std::string& url() const { return url_; }
  [[nodiscard]] const std::string& admin_token() const { return admin_token_; }
  [[nodiscard]] const std::string& webhook_secret() const { return webhook_secret_; }
  [[nodiscard]] int pid() const { return daemon_->pid(); }
  [[nodiscard]] bool ready() const { return answers(url_ + "/readyz"); }
  [[nodiscard]] bool running() const { return daemon_->running(); }
  /// `path` is below /api/v1. Throws if the bot refuses.
  void put(const std::string& path, const std::string& body) const;
  /// Runs another command of the program with the same settings.
  [[nodiscard]] process::Result run(const Strings& arguments, process::Environment changes = {}) const;
  /// After stop(), on the same data and port.
  void start();
  /// Ends the process, and returns its log.
  std::string stop() { return daemon_->stop(); }

 private:
  std::filesystem::path program_;
  std::filesystem::path directory_;
  process::Environment settings_;
  std::string url_;
  std::string admin_token_;
  std::string webhook_secret_;
  std::unique_ptr<http::Client> client_ = http::make_client({});
  std::unique_ptr<Daemon> daemon_;
};

}  // namespace mergebot::demo
