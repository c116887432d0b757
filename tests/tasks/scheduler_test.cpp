#include "engine/tasks/scheduler.hpp"

#include <catch2/catch.hpp>
#include <latch>
#include <semaphore>

#include "base/errors.hpp"
#include "engine/tasks/task.hpp"
#include "store/repos.hpp"
#include "support/manual_clock.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::engine {
namespace {

using namespace std::chrono_literals;

/// Each kind of task does what its test says, and is then done.
class Bench : public Handler {
 public:
  testing::TemporaryDirectory directory;
  testing::ManualClock clock;
  store::Store store{directory.path() / "tasks.db"};
  std::map<std::string, std::function<void()>> work;
  Strings given_up;
  Scheduler scheduler{store, clock, *this};

  void add(const std::string& kind, const std::string& lane, const std::string& thread = "", int repo = 1) {
    store.write(
        [&](store::Db& db) {
          const auto id = store::reserve_repo(db, "acme/" + std::to_string(repo));
          store::add_task(
              db, {.repo = id, .lane = lane, .kind = kind, .ordered = true, .thread = thread, .due_at = clock.now()});
        },
        store::Durability::deferred);
  }

  void let_pass(Duration time) {
    for (const auto end = clock.now() + time; clock.now() <= end; clock.advance(250ms)) {
      while (scheduler.run_next()) {
      }
    }
  }

  Step run(const store::Task& task) override {
    work.at(task.kind)();
    return finish(task);
  }
  Instant deadline(const store::Task& task) override { return task.failing_since + 5min; }
  Step give_up(const store::Task& task, const std::string& error) override {
    given_up.push_back(task.kind + ": " + error);
    return finish(task);
  }
  void ran(const store::Task& /*task*/, std::string_view /*result*/, Instant /*began*/) override {}
  std::string describe(const store::Task& task) override { return task.kind; }

 private:
  Step finish(const store::Task& task) {
    return store.write([&](store::Db& db) { return Step::done(db, task, clock.now()); }, store::Durability::deferred);
  }
};

struct Sample {
  static constexpr Kind kind{.name = "sample", .lane = {"branch", "branch"}};
  int number = 0;
  std::string branch;
  std::vector<int> pulls;
  Strings names;
  Instant time;
  std::string optional = "unset";

  void fields(auto& each) {
    each("branch", branch);
    each("pulls", pulls);
    each("names", names);
    each("time", time);
    each("optional", optional);
  }
  bool operator==(const Sample&) const = default;
};

TEST_CASE("a task comes back from its row as it was") {
  const Sample task{7, "release/1", {3, 7}, {"a b", "c"}, Instant(12345ms), "set"};
  auto row = to_row(task);
  CHECK(row.lane == "branch:release/1");
  CHECK(from_row<Sample>(row) == task);
  row.fields.erase("optional");
  CHECK(from_row<Sample>(row).optional == "unset");
}

TEST_CASE_METHOD(Bench, "a task that keeps failing holds up only its own thread, and gives up at its deadline") {
  Strings done;
  work["failing"] = [] { throw TransientError("502"); };
  work["same"] = [&] { done.emplace_back("same"); };
  work["other"] = [&] { done.emplace_back("other"); };
  add("failing", "pull:1", "a");
  add("same", "pull:1", "a");
  add("other", "pull:1", "b");

  let_pass(0s);
  CHECK(done.empty());
  let_pass(2s);
  CHECK(done == Strings{"other"});
  let_pass(4min);
  CHECK(given_up.empty());
  let_pass(1min);
  CHECK(given_up == Strings{"failing: 502"});
  CHECK(done == Strings{"other", "same"});
}

TEST_CASE_METHOD(Bench, "tasks keep their order through an outage") {
  bool down = true;
  std::string order;
  for (const auto* name : {"a", "b", "c"}) {
    work[name] = [&, name] {
      if (down) throw TransientError("down");
      order += name;
    };
  }
  add("a", "pull:1", "a");
  let_pass(20s);
  add("b", "pull:1", "b");
  let_pass(std::chrono::seconds(GENERATE(10, 47, 130)));
  down = false;
  if (GENERATE(true, false)) let_pass(70s);
  add("c", "pull:1", "c");
  let_pass(0s);
  CHECK(order == "abc");
}

TEST_CASE_METHOD(Bench, "a rate limit ends no task, however long it lasts, and any other error ends it at once") {
  const auto end = clock.now() + 10min;
  int tries = 0;
  work["limited"] = [&] {
    if (++tries == 1) throw TransientError("limit", end);
  };
  work["broken"] = [] { throw std::runtime_error("no"); };
  add("limited", "pull:1");
  add("broken", "pull:1");
  let_pass(0s);
  CHECK(given_up == Strings{"broken: no"});
  clock.advance(10min);
  let_pass(0s);
  CHECK(tries == 2);
  CHECK(given_up.size() == 1);
}

TEST_CASE_METHOD(Bench, "a task backs off even if its failure cannot be saved") {
  int tries = 0;
  work["failing"] = [&] {
    ++tries;
    throw TransientError("the disk is full");
  };
  add("failing", "pull:1");
  store.write([](store::Db& db) {
    db.run("CREATE TRIGGER no_room BEFORE UPDATE ON tasks BEGIN SELECT raise(ABORT, 'full'); END");
  });
  for (int i = 0; i < 80; ++i) {
    clock.advance(100ms);
    const int before = tries;
    try {
      scheduler.run_next();
    } catch (const std::runtime_error&) {
      CHECK(tries == before + 1);
    }
  }
  CHECK(tries == 6);  // after 0, 0.25, 0.5, 1, 2 and 4 s
}

TEST_CASE_METHOD(Bench, "tasks that hang hold up no other, however many repositories are stuck") {
  constexpr int stuck_repositories = 40;
  std::counting_semaphore<> begun(0);
  std::latch mended(1);
  std::latch others(2);
  work["hanging"] = [&] {
    begun.release();
    mended.wait();
  };
  work["other"] = [&] { others.count_down(); };
  scheduler.start();

  for (int repo = 1; repo <= stuck_repositories; ++repo) {
    for (int pull = 1; pull <= 2; ++pull) {
      add("hanging", "pull:" + std::to_string(pull), "", repo);
      begun.acquire();
    }
    clock.advance(2s);
  }
  add("other", "pull:1", "", stuck_repositories + 1);
  add("other", "cancel:1", "", 1);
  others.wait();

  mended.count_down();
  scheduler.stop();
  CHECK_FALSE(store.read([](store::Db& db) { return db.any("SELECT 1 FROM tasks", {}); }));
}

TEST_CASE_METHOD(Bench, "workers run each lane in order, and each task once") {
  constexpr int lanes = 6;
  constexpr int tasks = 30;
  std::vector<std::vector<int>> seen(lanes);
  std::latch all(lanes * tasks);
  const auto kind_of = [](int lane, int task) { return std::to_string(lane * tasks + task); };
  for (int i = 0; i < lanes * tasks; ++i) {
    work[kind_of(i / tasks, i % tasks)] = [&, i] {
      seen[i / tasks].push_back(i % tasks);
      all.count_down();
    };
  }
  scheduler.start();
  for (int i = 0; i < lanes * tasks; ++i) add(kind_of(i % lanes, i / lanes), "pull:" + std::to_string(i % lanes));
  all.wait();
  scheduler.stop();

  for (const auto& lane : seen) {
    CHECK(lane.size() == tasks);
    CHECK(std::ranges::is_sorted(lane));
  }
}

}  // namespace
}  // namespace mergebot::engine
