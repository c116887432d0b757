#include "store/store.hpp"

#include <catch2/catch.hpp>
#include <fstream>
#include <random>
#include <sstream>

#include "base/errors.hpp"
#include "base/lists.hpp"
#include "store/ci.hpp"
#include "store/documents.hpp"
#include "store/merges.hpp"
#include "store/pulls.hpp"
#include "store/repos.hpp"
#include "store/tasks.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::store {
namespace {

using namespace std::chrono_literals;

const Instant noon(1'800'000'000'000ms);
const Sha some_head(40, 'a');

struct Stored {
  testing::TemporaryDirectory directory;
  std::filesystem::path file = directory.path() / "test.db";
  Store store{file};
  RepoId widgets = store.write([](Db& db) { return reserve_repo(db, "acme/widgets"); });
};

std::string bytes_of(const std::filesystem::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

std::optional<Task> any_next(Db& db, Instant now) {
  return next_task(db, now, [](std::int64_t, RepoId, const std::string&) { return true; });
}

TEST_CASE("a write waits for the disk unless it asks not to, whatever came before it") {
  constexpr int normal = 1;
  constexpr int full = 2;
  Stored stored;
  int asked = 0;
  // The pragma is read when it is prepared, so each statement has a text of its own.
  const auto mode = [&](Db& db) {
    return *db.first("PRAGMA synchronous -- " + std::to_string(++asked), {}, &Row::number);
  };
  for (int round = 0; round < 2; ++round) {
    CHECK(stored.store.write(mode) == full);
    CHECK(stored.store.write(mode, Durability::deferred) == normal);
  }
  CHECK_THROWS(stored.store.write([](Db& db) { db.run("not SQL"); }, Durability::deferred));
  CHECK(stored.store.write(mode) == full);
}

TEST_CASE("a file that this release cannot use is refused and left as it is") {
  const testing::TemporaryDirectory directory;
  const auto file = directory.path() / "test.db";
  std::string cause;
  SECTION("a newer release") {
    static_cast<void>(Store(file));
    Db(file).run_script("PRAGMA user_version = 9999");
    cause = "newer release";
  }
  SECTION("another program") {
    Db(file).run_script("CREATE TABLE theirs (x)");
    cause = "another program";
  }
  SECTION("no database") {
    std::ofstream(file) << std::string(200, 'x');
    cause = "not a database";
  }
  const auto before = bytes_of(file);
  CHECK_THROWS_WITH(Store(file), Catch::Contains(cause) && Catch::Contains("test.db"));
  CHECK(bytes_of(file) == before);
}

TEST_CASE_METHOD(Stored, "a write that throws changes nothing") {
  CHECK_THROWS_AS(store.write([](Db& db) {
    reserve_repo(db, "acme/gadgets");
    throw InputError("no");
  }),
                  InputError);
  CHECK_FALSE(store.read([](Db& db) { return repo_named(db, "acme/gadgets"); }));
}

TEST_CASE_METHOD(Stored, "rules follow a repository's id, and not its name") {
  store.write([&](Db& db) {
    add_document(db, widgets, DocumentKind::rules, {.version = 1, .text = "ours"});
    CHECK(note_repo(db, {.id = 5, .name = "Acme/Widgets"}, noon).repo == widgets);
    CHECK(note_repo(db, {.id = 5, .name = "acme/gadgets"}, noon).repo == widgets);
    const auto usurper = note_repo(db, {.id = 6, .name = "acme/gadgets"}, noon);
    CHECK(usurper.first);
    CHECK(latest_document(db, usurper.repo, DocumentKind::rules).version == 0);
    CHECK(note_repo(db, {.id = 5, .name = "acme/old"}, noon).repo == widgets);
    CHECK(latest_document(db, repo_named(db, "ACME/old")->id, DocumentKind::rules).text == "ours");
  });
}

TEST_CASE_METHOD(Stored, "an ordered task that is failing holds up its own lane only") {
  store.write([&](Db& db) {
    for (const auto* lane : {"one", "one", "two"})
      add_task(db, {.repo = widgets, .lane = lane, .ordered = true, .due_at = noon});
    const auto first = any_next(db, noon).value();
    fail_task(db, first, noon + 1min, "502");
    const auto other = any_next(db, noon).value();
    CHECK(other.lane == "two");
    finish_task(db, other, noon);
    CHECK_FALSE(any_next(db, noon));
    CHECK(any_next(db, noon + 1min)->id == first.id);
  });
}

TEST_CASE_METHOD(Stored, "equal tasks are kept as one, which runs again if it is asked for while running") {
  store.write([&](Db& db) {
    Task look{.repo = widgets, .lane = "one", .kind = "look", .due_at = noon + 1h};
    add_task(db, look);
    look.due_at = noon;
    add_task(db, look);
    const auto running = any_next(db, noon).value();
    add_task(db, look);
    finish_task(db, running, noon);
    finish_task(db, any_next(db, noon).value(), noon);
    CHECK_FALSE(any_next(db, noon + 2h));
  });
}

TEST_CASE_METHOD(Stored, "only the imminent tasks of a kind are released early") {
  store.write([&](Db& db) {
    add_task(db, {.repo = widgets, .lane = "soon", .kind = "news", .due_at = noon + 1s});
    add_task(db, {.repo = widgets, .lane = "later", .kind = "news", .due_at = noon + 2s});
    add_task(db, {.repo = widgets, .lane = "other", .kind = "look", .due_at = noon + 1s});
    release_imminent_tasks(db, "news", noon, 1s);
    const auto released = any_next(db, noon).value();
    CHECK(released.lane == "soon");
    finish_task(db, released, noon);
    CHECK_FALSE(any_next(db, noon));
  });
}

TEST_CASE_METHOD(Stored, "late news of CI does not undo a later state") {
  store.write([&](Db& db) {
    const CheckRun started{.id = 1, .head = some_head, .started_at = noon};
    const CheckRun done{
        .id = 1, .head = some_head, .outcome = Outcome::success, .started_at = noon, .completed_at = noon};
    CHECK(note_ci(db, widgets, done));
    CHECK_FALSE(note_ci(db, widgets, done));
    CHECK_FALSE(note_ci(db, widgets, started));
    CHECK(note_ci(db, widgets, CheckRun{.id = 1, .head = some_head, .started_at = noon + 1s}));

    const WorkflowRun failed{.id = 2, .head = some_head, .outcome = Outcome::failure, .updated_at = noon};
    CHECK(note_ci(db, widgets, failed));
    CHECK_FALSE(note_ci(db, widgets, WorkflowRun{.id = 2, .head = some_head, .updated_at = noon}));
    CHECK(note_ci(db, widgets, WorkflowRun{.id = 2, .head = some_head, .attempt = 2, .updated_at = noon}));
    CHECK_FALSE(note_ci(db, widgets, failed));
    CHECK(ci_report(db, widgets, some_head).runs.at(0).outcome == Outcome::pending);
  });
}

TEST_CASE_METHOD(Stored, "jobs that were set aside give the picture that they would have given at once") {
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  const auto pick = [&](unsigned count) { return static_cast<int>(random() % count); };
  store.write([&](Db& db) {
    const RepoId direct = reserve_repo(db, "acme/direct");
    for (int news = 0; news < 60; ++news) {
      CheckRun job{.id = pick(12), .suite_id = 5, .name = "job " + std::to_string(news), .head = some_head};
      job.outcome = std::array{Outcome::pending, Outcome::success, Outcome::skipped}.at(random() % 3);
      job.started_at = noon + pick(3) * 1s;
      if (job.outcome != Outcome::pending) job.completed_at = job.started_at + pick(2) * 1s;
      note_ci(db, direct, job);
      set_aside(db, widgets, job);
    }
    CHECK_FALSE(has_ci(db, widgets, some_head));

    const auto suites = note_jobs_set_aside(db);

    REQUIRE(suites.size() == 1);
    CHECK(std::tie(suites[0].repo, suites[0].head, suites[0].id) == std::tuple(widgets, some_head, 5));
    const auto names_in = [&](RepoId repo) {
      return mapped(ci_report(db, repo, some_head).check_runs, &CheckRun::name);
    };
    CHECK(names_in(widgets) == names_in(direct));
    CHECK(note_jobs_set_aside(db).empty());
  });
}

TEST_CASE_METHOD(Stored, "only a write that changes a task is told of") {
  int told = 0;
  store.on_tasks_changed([&] { ++told; });
  const auto add = [&](Db& db) { add_task(db, {.repo = widgets, .lane = "a", .kind = "look"}); };
  store.write(add);
  CHECK(told == 1);
  store.write([&](Db& db) { note_ci(db, widgets, CheckRun{.id = 1, .head = some_head}); });
  CHECK(told == 1);
  store.write(add);
  CHECK(told == 2);
}

TEST_CASE_METHOD(Stored, "a new base is noticed without its webhook, which later gives the true time") {
  store.write([&](Db& db) {
    note_pull(db, widgets, {.number = 1, .head = some_head, .base = "feature", .updated_at = noon});
    note_pull(db, widgets, {.number = 1, .head = some_head, .base = "main", .updated_at = noon + 9s});
    CHECK(base_changes(db, widgets, 1).at(0).time == noon + 9s);
    note_base_change(db, widgets, 1, {noon + 2s, "feature", some_head});
    REQUIRE(base_changes(db, widgets, 1).size() == 1);
    CHECK(base_changes(db, widgets, 1)[0].time == noon + 2s);
  });
}

TEST_CASE_METHOD(Stored, "a merge comes back whole after a restart") {
  const Merge merge{.serial = 3,
                    .phase = Phase::landing,
                    .pulls = {{1, Sha(40, 'b'), "main"}, {2, some_head, "lower"}},
                    .target = "main",
                    .requester = "mara",
                    .options = {MergeMode::ignore_current, {"a \"b\""}, false},
                    .reason = "'; DROP TABLE merges",
                    .requested_at = noon,
                    .announced = true,
                    .cancelled_by = "nico",
                    .skipped = {"x"},
                    .tolerated = {"y", "z"},
                    .commit = Sha(40, 'c')};
  store.write([&](Db& db) { save_merge(db, widgets, 2, merge); });
  Store(file).read([&](Db& db) {
    CHECK(merge_of(db, widgets, 2) == merge);
    CHECK(merges_with_pull(db, widgets, 1) == std::vector{2});
    CHECK(merges_with_head(db, widgets, some_head) == std::vector{2});
  });
}

}  // namespace
}  // namespace mergebot::store
