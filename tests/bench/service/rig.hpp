#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "base/clock.hpp"
#include "demo/bot_process.hpp"
#include "sandbox/github.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::bench {

/// A merge that has been asked for, and waits for a workflow run.
struct Waiting {
  sandbox::Repo* repo = nullptr;
  int pull = 0;
  Sha head;
  std::int64_t run = 0;
};

/// The real program beside a sandbox GitHub.
class Rig {
 public:
  explicit Rig(std::filesystem::path program, process::Environment settings = {});

  [[nodiscard]] sandbox::GitHub& github() { return github_; }
  [[nodiscard]] demo::BotProcess& bot() { return *bot_; }
  [[nodiscard]] const std::filesystem::path& directory() const { return directory_.path(); }

  sandbox::Repo& add_repository(const std::string& name, const sandbox::Files& files = {{"README.md", "# Widgets\n"}});
  /// Opens a PR, starts its CI, approves it and comments `@mergebot merge`. Delivers nothing.
  static Waiting ask_to_merge(sandbox::Repo& repo);
  /// Delivers webhooks until there are none, and no task of the bot's is due.
  void settle();
  /// Also waits for what the bot has put off, until every merge and CI report has taken in every job.
  void settle_ci_news();
  /// SIGKILL, then a new process on the same data. Returns the seconds from its start until it is ready.
  double restart();
  /// Makes that folder the data directory, and starts the bot on it.
  void replace_data(const std::filesystem::path& folder);

  [[nodiscard]] double metric(const std::string& name) const;
  /// REST calls so far that GitHub would count.
  [[nodiscard]] int charged_calls();
  /// The one number that `sql` selects from the bot's database.
  [[nodiscard]] std::int64_t query(const std::string& sql) const;

 private:
  std::filesystem::path program_;
  process::Environment settings_;
  testing::TemporaryDirectory directory_;
  SystemClock clock_;
  sandbox::GitHub github_{clock_, directory_.path() / "github", {.threads = 16}};
  std::unique_ptr<http::Client> client_ = http::make_client({});
  std::optional<demo::BotProcess> bot_;
};

}  // namespace mergebot::bench
