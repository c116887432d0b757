#pragma once

#include <filesystem>
#include <future>
#include <memory>
#include <stop_token>
#include <string>

#include "http/client.hpp"
#include "process/process.hpp"
#include "sandbox/github.hpp"

namespace mergebot::demo {

/// `mergebot serve`, installed as the sandbox's App, for as long as this object lives.
class BotProcess {
 public:
  BotProcess(const std::filesystem::path& program, const std::filesystem::path& directory, sandbox::GitHub& github);
  ~BotProcess();
  BotProcess(const BotProcess&) = delete;
  BotProcess& operator=(const BotProcess&) = delete;

  [[nodiscard]] const std::string& url() const { return url_; }
  [[nodiscard]] const std::string& admin_token() const { return admin_token_; }
  [[nodiscard]] bool ready() const;
  [[nodiscard]] bool running() const;
  /// `path` is below /api/v1. Throws if the bot refuses.
  void put(const std::string& path, const std::string& body) const;
  /// Ends the process, and returns its log.
  std::string stop();

 private:
  std::string url_;
  std::string admin_token_;
  std::unique_ptr<http::Client> client_ = http::make_client({});
  std::stop_source stop_;
  std::future<process::Result> result_;
};

}  // namespace mergebot::demo
