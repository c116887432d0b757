#include <spdlog/spdlog.h>
#include <catch2/catch.hpp>

#include <atomic>
#include <future>
#include <latch>

#include "base/errors.hpp"
#include "base/side_by_side.hpp"
#include "engine/app/engine.hpp"
#include "engine/app/intake.hpp"
#include "store/ci.hpp"
#include "support/manual_clock.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::engine {
namespace {

/// Every task that needs it fails and is saved for later, so the workers write while deliveries are stored.
class ForgeThatIsDown final : public forge::Forge {
 public:
  forge::Identity identity() override { return {.account = {.login = "bot"}, .handle = "bot"}; }
  [[nodiscard]] forge::Site site() const override { return {"GitHub", "https://forge.test", "pull"}; }
  std::vector<forge::Allowance> allowances() override { return {}; }
  std::unique_ptr<forge::Project> project(const forge::Repository&, forge::Urgency) override {
    throw TransientError("the forge is down");
  }
};

struct Surroundings {
  // Before any thread, as in the program: TSan cannot see how the packaged library guards its first use.
  Surroundings() { spdlog::set_level(spdlog::level::warn); }

  std::int64_t count(const std::string& rows) {
    return store.read(
        [&](store::Db& db) { return db.first<std::int64_t>("SELECT count(*) FROM " + rows, {}).value(); });
  }

  testing::TemporaryDirectory directory;
  testing::ManualClock clock;
  store::Store store{directory.path() / "intake.db"};
  ForgeThatIsDown forge;
  std::unique_ptr<git::Mirrors> mirrors = git::make_mirrors({.directory = directory.path() / "mirrors"});
};

forge::Event job_event(int id, Outcome outcome) {
  return {{.id = 1, .name = "acme/widgets", .default_branch = "main"},
          "ci",
          CheckRun{.id = id, .suite_id = 9, .app = "github-actions", .head = Sha(40, 'a'), .outcome = outcome}};
}

}  // namespace

TEST_CASE_METHOD(Surroundings, "a burst of jobs outlasts a stop, and is in the picture before any other news") {
  constexpr int jobs = 20;
  const bool one_fails = GENERATE(false, true);
  {
    Engine engine(store, forge, *mirrors, clock, {});
    engine.start();
    std::latch answered(jobs);
    // Whatever comes while the first is being answered shares the next commit.
    engine.receive("first", job_event(0, Outcome::success), [&](bool) {
      for (int id = 1; id <= jobs; ++id) {
        engine.receive(std::to_string(id), job_event(id, one_fails && id == 7 ? Outcome::failure : Outcome::success),
                       [&](bool) { answered.count_down(); });
      }
    });
    answered.wait();
    engine.stop();
  }
  CHECK(count("job_news") + count("check_runs") == jobs + 1);
  CHECK(count("check_runs WHERE outcome = 'failure'") == (one_fails ? 1 : 0));

  Engine engine(store, forge, *mirrors, clock, {});
  engine.receive("last", job_event(jobs + 1, Outcome::failure), [](bool) {});

  CHECK(count("job_news") == 0);
  CHECK(count("check_runs") == jobs + 2);
}

TEST_CASE_METHOD(Surroundings, "jobs that are set aside enter the picture unasked, even if the first try fails") {
  const auto event = job_event(1, Outcome::success);
  const auto& job = std::get<CheckRun>(event.what);
  store.write([&](store::Db& db) {
    const auto repo = store::note_repo(db, event.repository, clock.now()).repo;
    store::note_ci(db, repo, WorkflowRun{.id = 1, .suite_id = job.suite_id, .head = job.head});
    store::set_aside(db, repo, job);
    db.define("tries", [](const std::string&) {
      static int made = 0;
      return std::to_string(++made);
    });
    db.run_script(
        "CREATE TEMP TRIGGER refusal BEFORE INSERT ON check_runs WHEN tries('') = '1' "
        "BEGIN SELECT RAISE(ABORT, 'not now'); END");
  });
  std::promise<void> passed_on;
  store.on_tasks_changed([&] { passed_on.set_value(); });
  Parts parts(store, forge, *mirrors, clock, {});
  Intake intake(parts);

  intake.start();

  REQUIRE(passed_on.get_future().wait_for(std::chrono::minutes(1)) == std::future_status::ready);
  CHECK(count("job_news") == 0);
  CHECK(count("check_runs") == 1);
}

TEST_CASE_METHOD(Surroundings, "deliveries from many threads are each stored once while tasks run") {
  constexpr int senders = 4;
  constexpr int deliveries = 50;
  std::latch answered(senders * deliveries);
  std::atomic<int> stored = 0;
  Engine engine(store, forge, *mirrors, clock, {});
  engine.start();

  // Each sends the same deliveries, as if the forge repeated them.
  const auto send_all = [&] {
    for (int id = 1; id <= deliveries; ++id) {
      const forge::Repository repository{
          .id = 1 + id % 3, .name = "acme/r" + std::to_string(id % 3), .default_branch = "main"};
      const Comment comment{id, id, "ana", "@bot status", "", clock.now(), clock.now()};
      engine.receive(std::to_string(id), {repository, "ana", forge::CommentCreated{comment}}, [&](bool on_disk) {
        stored += on_disk ? 1 : 0;
        answered.count_down();
      });
    }
  };
  side_by_side(std::vector<std::function<void()>>(senders, send_all));
  answered.wait();
  engine.stop();

  CHECK(stored == senders * deliveries);
  CHECK(count("deliveries") == deliveries);
}

}  // namespace mergebot::engine
