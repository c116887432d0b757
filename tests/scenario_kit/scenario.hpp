#pragma once

#include <catch2/catch.hpp>
#include <chrono>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "sandbox/github.hpp"
#include "support/manual_clock.hpp"

namespace mergebot::engine {
class Engine;
}
namespace mergebot::store {
class Store;
}

namespace mergebot::scenario {

using namespace std::chrono_literals;
using sandbox::Fault;
using sandbox::File;
using sandbox::Files;
using sandbox::git_push;
using sandbox::Job;
using sandbox::NewPull;

/// The people around acme/widgets.
namespace who {
constexpr const char* author = "alice";  // has write access, and opens PRs unless a test says otherwise
constexpr const char* reviewer = "bob";  // has write access
constexpr const char* maintainer = "carol";
constexpr const char* triager = "dana";
constexpr const char* outsider = "oscar";  // has no role, and contributes from a fork
constexpr const char* stranger = "sam";    // has no role either
}  // namespace who

struct Setup {
  /// YAML, like `rules`. If empty, none is stored.
  std::string settings = "merge: {method: push}";
  std::string rules =
      "- {name: Everything, patterns: ['*'], approved_by: ['role:write'], mandatory_checks_name: [pull]}";
  Files files{{"README.md", "# Widgets\n"}};
  sandbox::Options github;
  bool form_webhooks = false;
  Strings allowed_owners;
  std::string public_url;
  MapIgnoringCase<std::string> channels;
  std::string admin_token = "scenario-admin-token-0123456789abcdef";
};

/// A PR whose merge waits for the job "pull / test", and that job's run.
struct Waiting {
  int pull = 0;
  std::int64_t run = 0;
};

struct CheckView {
  std::string name;
  std::string status;
  std::string failure_class;
  std::string failure;
};

struct AuditLine {
  std::string actor;
  std::string action;
  int pull = 0;
  std::string detail;
};

/// The whole bot, in this process, serving acme/widgets on a sandbox GitHub. It answers to @mergebot.
///
/// Each verb here acts and then settles. What a test does through `repo` and `github` the bot has not heard of until
/// the next settle(). Looking never settles. A failed assertion prints the conversation and the bot's warnings.
///
/// The destructor checks that the bot asked for no unknown route, took every webhook, met every injected fault, has no
/// failing task, and showed no secret in a comment or its log.
class Scenario {
  struct Parts;
  std::unique_ptr<Parts> parts_;

 public:
  explicit Scenario(const Setup& setup = {});
  ~Scenario();
  Scenario(const Scenario&) = delete;
  Scenario& operator=(const Scenario&) = delete;

  testing::ManualClock& clock;
  sandbox::GitHub& github;
  sandbox::Repo& repo;

  /// Delivers webhooks and runs tasks until nothing is left. This takes one second on the clock.
  void settle();
  /// Delivers webhooks and runs at most one task. False if none was due.
  bool step();
  /// Lets time pass, and settles on the way. The bot looks for what it has missed once a minute.
  void wait(Duration duration);
  /// Webhooks are lost while it is stopped.
  void stop_bot();
  /// On the same data. It neither settles nor loses webhooks.
  void restart_bot();

  // Both replace the whole document.
  void set_rules(const std::string& yaml);
  void set_settings(const std::string& yaml);

  /// Whoever lacks write access works from a fork.
  int open_pull(NewPull pull = {});
  int approved_pull(const NewPull& pull = {});
  /// Approved, and its CI has passed.
  int green_pull(const NewPull& pull = {});
  /// Requires that it lands.
  int merged_pull(const NewPull& pull = {});
  /// Requires that the merge starts.
  Waiting waiting_pull(const NewPull& pull = {}, const std::string& command = "@mergebot merge");

  /// Returns the comment's id.
  std::int64_t say(int number, const std::string& by, const std::string& text);
  /// Says it, and returns what the bot has posted there since, as one text.
  std::string ask(int number, const std::string& by, const std::string& text);
  /// Returns the review's id.
  std::int64_t approve(int pull, const std::string& by = who::reviewer);
  Sha push_to(int pull, const Files& files);
  /// Starts a workflow on the PR's head, or on a commit. Returns the run's id.
  std::int64_t run_ci(int pull, const std::vector<Job>& jobs = {{"test"}}, const std::string& workflow = "pull");
  std::int64_t run_ci(const Sha& commit, const std::vector<Job>& jobs = {{"test"}},
                      const std::string& workflow = "pull");
  /// Gives the pending jobs this outcome.
  void finish_ci(std::int64_t run, Outcome outcome = Outcome::success);

  /// The bot's comments other than the CI comment, oldest first.
  [[nodiscard]] Strings replies(int number) const;
  /// Those that contain `text`.
  [[nodiscard]] Strings replies(int number, const std::string& text) const;
  /// These two are empty if there is none.
  [[nodiscard]] std::string last_reply(int number) const;
  [[nodiscard]] std::string ci_comment(int pull) const;
  [[nodiscard]] Strings labels(int number) const;
  /// The commits titled "... (#N)" on that branch, reverts aside, newest first.
  [[nodiscard]] std::vector<sandbox::Commit> landings(int pull, const std::string& branch = "main") const;
  /// Whether there is one. More than one fails the test.
  [[nodiscard]] bool landed(int pull, const std::string& branch = "main") const;

  // From the admin API.
  [[nodiscard]] std::string state(int pull) const;
  [[nodiscard]] std::vector<CheckView> checks(int pull) const;
  /// Newest first; the first page.
  [[nodiscard]] std::vector<AuditLine> audit() const;
  /// The part at a JSON pointer, such as "/version", of the answer to GET `path`: a string as it is, the rest as JSON.
  [[nodiscard]] std::string read(const std::string& path, const std::string& pointer) const;
  /// `path` is below /api/v1/repos/OWNER/NAME, unless it starts with /owners.
  [[nodiscard]] http::Response api(const std::string& method, const std::string& path,
                                   const std::string& body = {}) const;
  [[nodiscard]] std::string bot_url() const;

  // For tests of what only an operator sees.
  [[nodiscard]] std::string log() const;
  [[nodiscard]] std::filesystem::path data_directory() const;
  [[nodiscard]] store::Store& store();
  [[nodiscard]] engine::Engine& engine();
};

/// Matches a text that contains all of the words, in any letter case.
class Mentions final : public Catch::MatcherBase<std::string> {
 public:
  explicit Mentions(Strings words) : words_(std::move(words)) {}
  bool match(const std::string& text) const override;
  std::string describe() const override;

 private:
  Strings words_;
};

template <typename... Words>
Mentions mentions(const Words&... words) {
  return Mentions(Strings{std::string(words)...});
}

}  // namespace mergebot::scenario
