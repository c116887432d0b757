#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "demo/bot_process.hpp"
#include "demo/history.hpp"
#include "sandbox/github.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::demo {

constexpr const char* contributor = "alice";
constexpr const char* writer = "bob";
constexpr const char* maintainer = "carol";
constexpr const char* admin = "dana";

/// How far the admin has come.
enum class Start { configured, not_installed };

/// The real bot beside a sandbox GitHub, with the conversation printed as it happens.
class Stage {
 public:
  Stage(const std::filesystem::path& program, int days_of_history, Start start);

  [[nodiscard]] sandbox::Repo& repo() const { return repo_; }
  [[nodiscard]] std::string handle() const;
  /// Waits for the bot to start and, if the App is installed, stores its rules and settings.
  void set_up();
  void install_app();
  /// While it lasts, GitHub's API answers no question about a repository.
  void set_outage(bool down);
  /// Stores the usual settings with these top-level keys added. Empty goes back to the usual ones.
  void add_settings(const std::string& yaml);

  void heading(const std::string& text) const;
  void narrate(const std::string& text) const;
  void show_history() const;
  void show_pages(int pull) const;

  /// Its CI starts and stays pending.
  int open_pull(const std::string& author, const std::string& title);
  void push_to(int pull);
  void approve(int pull, const std::string& by);
  void finish_ci(int pull, bool passes);
  /// Brings the CI of each of the queue's candidates to that outcome, and starts it where there has been none.
  void test_candidates(Outcome outcome);
  void say(int pull, const std::string& by, const std::string& text);

  /// Delivers webhooks and prints new comments. False if there were none of either.
  bool pump();
  /// Pumps until it has happened. Throws, saying `what` did not, if the bot exits or takes too long.
  void await(const std::string& what, const std::function<bool()>& happened);
  /// Waits for a comment of the bot with `text` in it, after the last one by a person.
  void await_reply(int pull, const std::string& text);

 private:
  void start_ci(int pull);
  bool print_new_comments();

  Start start_;
  testing::TemporaryDirectory directory_;
  LaggingClock clock_;
  sandbox::GitHub github_;
  int past_pulls_;
  sandbox::Repo& repo_;
  BotProcess bot_;
  std::map<std::int64_t, std::string> printed_;  // comments, by id
};

}  // namespace mergebot::demo
