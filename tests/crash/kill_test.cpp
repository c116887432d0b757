#include <catch2/catch.hpp>
#include <semaphore>

#include "base/clock.hpp"
#include "demo/bot_process.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot {
namespace {

using namespace std::chrono_literals;

/// The real program, which gets SIGKILL while GitHub holds its `nth` write, and is then started again.
class Victim {
 public:
  Victim(int nth, bool takes_effect) {
    repo.set_role("bob", Role::write);
    github_.webhooks().drop();
    github_.traffic().before_write(nth, takes_effect, [this] {
      at_the_write_.release();
      static_cast<void>(dead_.try_acquire_for(1min));
    });
    start();
  }

  void put_settings(const std::string& yaml) const { bot_->put("/repos/acme/widgets/settings", yaml); }
  [[nodiscard]] bool was_killed() const { return killed_; }

  /// Until the bot has nothing left to do, and `label` is the PR's only one.
  void await_label(int pull, const std::string& label) {
    await([&] { return repo.pull(pull).labels == Strings{label} && at_rest(); });
  }

  void await(const std::function<bool()>& happened) {
    const auto deadline = std::chrono::steady_clock::now() + 1min;
    while (github_.webhooks().deliver() > 0 || !happened()) {
      if (std::chrono::steady_clock::now() > deadline) FAIL("it did not happen. The log:\n" << bot_->stop());
      if (!at_the_write_.try_acquire_for(5ms)) continue;
      bot_.reset();
      killed_ = true;
      dead_.release();
      start();
    }
  }

 private:
  void start() {
    bot_.emplace(MERGEBOT_PROGRAM, directory_.path(), github_);
    while (!bot_->ready()) {
      if (!bot_->running()) FAIL("the bot did not start. The log:\n" << bot_->stop());
      clock_.sleep_for(5ms);
    }
  }

  [[nodiscard]] bool at_rest() const {
    const auto metrics = client_->send({.target = bot_->url() + "/metrics"}, {}).body;
    return contains(metrics, "mergebot_tasks_due 0\n") && !contains(metrics, "mergebot_tasks_failing{");
  }

  std::binary_semaphore at_the_write_{0};
  std::binary_semaphore dead_{0};
  bool killed_ = false;
  testing::TemporaryDirectory directory_;
  SystemClock clock_;
  sandbox::GitHub github_{clock_, directory_.path() / "github"};
  std::unique_ptr<http::Client> client_ = http::make_client({});
  std::optional<demo::BotProcess> bot_;

 public:
  sandbox::Repo& repo = github_.create_repository("acme/widgets");
};

/// False once `nth` is past the last write.
bool merge_and_revert(const std::string& method, int nth, bool takes_effect) {
  CAPTURE(method, nth, takes_effect);
  Victim victim(nth, takes_effect);
  auto& repo = victim.repo;
  victim.put_settings("merge: {method: " + method + "}");
  const int pull = repo.open_pull({.author = "alice", .from_fork = true});
  repo.review(pull, "bob", ReviewState::approved);
  repo.start_run({.head = repo.pull(pull).head, .jobs = {{"test"}}});

  repo.comment(pull, "alice", "@mergebot merge");
  victim.await_label(pull, "Merged");
  CHECK(repo.log("main").size() == 2);
  CHECK_FALSE(repo.pull(pull).open);

  repo.comment(pull, "bob", "@mergebot revert -m 'it breaks the build' -c nosignal");
  victim.await_label(pull, "Reverted");
  CHECK(repo.log("main").size() == 3);
  CHECK(repo.git({"diff", "--stat", "main~2", "main"}).empty());
  CHECK(repo.comments(pull).size() == 4);  // two commands, each with one answer
  return victim.was_killed();
}

void kill_at_each_write(const std::string& method, bool takes_effect) {
  int nth = 1;
  while (merge_and_revert(method, nth, takes_effect)) ++nth;
  CHECK(nth > 10);
}

TEST_CASE("killed after each write of a pushed merge and its revert, the bot does each once") {
  kill_at_each_write("push", true);
}
TEST_CASE("killed before each write of a pushed merge and its revert, the bot does each once") {
  kill_at_each_write("push", false);
}
TEST_CASE("killed after each write of GitHub's merge and its revert, the bot does each once") {
  kill_at_each_write("squash", true);
}

}  // namespace
}  // namespace mergebot
