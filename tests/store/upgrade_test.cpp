#include <catch2/catch.hpp>
#include <fstream>
#include <sstream>

#include "core/commands/parser.hpp"
#include "store/commands.hpp"
#include "store/documents.hpp"
#include "store/idle_tests.hpp"
#include "store/job_readings.hpp"
#include "store/merges.hpp"
#include "store/queues.hpp"
#include "store/repos.hpp"
#include "store/store.hpp"
#include "store/trunk.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::store {
namespace {

Strings schema_of(Db& db) {
  return db.all("SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name", {}, &Row::text);
}

std::map<std::string, int> row_counts(Db& db) {
  std::map<std::string, int> counts;
  for (const auto& table : db.all("SELECT name FROM sqlite_schema WHERE type = 'table'", {}, &Row::text)) {
    counts[table] = *db.first("SELECT count(*) FROM " + table, {}, &Row::number);
  }
  return counts;
}

/// Fills `file` from a dump, and returns how many rows each table got.
std::map<std::string, int> load_dump(const std::filesystem::path& dump, const std::filesystem::path& file) {
  std::ostringstream script;
  script << std::ifstream(dump).rdbuf();
  Db db(file);
  db.run_script(script.str());
  return row_counts(db);
}

void check_whole(Db& db, const std::map<std::string, int>& before) {
  CHECK(db.first("PRAGMA integrity_check", {}, &Row::text) == "ok");
  CHECK_FALSE(db.any("PRAGMA foreign_key_check", {}));
  auto after = row_counts(db);
  for (const auto& [table, count] : before) {
    CAPTURE(table);
    CHECK(after[table] == count);
  }
  const auto repo = repo_named(db, "acme/widgets").value().id;
  CHECK_THAT(latest_document(db, repo, DocumentKind::rules).text, Catch::Contains("approved_by"));
  const auto pulls = db.all("SELECT pull FROM merges", {}, &Row::number);
  CHECK_FALSE(pulls.empty());
  for (const int pull : pulls) CHECK(merge_of(db, repo, pull).value().pulls.back().number == pull);
}

TEST_CASE("a filled database of every released format opens whole, with the schema of a new one") {
  int formats = 0;
  for (const auto& dump : std::filesystem::directory_iterator(MERGEBOT_RELEASED_FORMATS)) {
    CAPTURE(dump.path());
    const testing::TemporaryDirectory directory;
    const auto before = load_dump(dump.path(), directory.path() / "old.db");
    Store upgraded(directory.path() / "old.db");
    upgraded.read([&](Db& db) { check_whole(db, before); });
    // They differ if a released migration has been edited.
    CHECK(upgraded.read(schema_of) == Store(directory.path() / "new.db").read(schema_of));
    ++formats;
  }
  CHECK(formats > 0);
}

TEST_CASE("commands that format 8 had not run yet are parsed, and a cancel gets its own lane") {
  const testing::TemporaryDirectory directory;
  const auto file = directory.path() / "old.db";
  load_dump(std::filesystem::path(MERGEBOT_RELEASED_FORMATS) / "8.sql", file);
  Db(file).run_script(R"(
    INSERT INTO tasks (repo, lane, kind, number, fields, ordered, created_at, due_at, failures) VALUES
      (1, 'pull:5', 'command', 5, '{"line":"merge -f \"on fire\"","remark":"1"}', 1, 0, 0, 7),
      (1, 'pull:5', 'command', 5, '{"line":"cancel","remark":"2"}', 1, 0, 0, 0),
      (1, 'pull:5', 'remark', 5, '{"remark":"3"}', 1, 0, 0, 0))");

  Store(file).read([](Db& db) {
    CHECK(db.all("SELECT kind || ' in ' || lane FROM tasks WHERE ordered ORDER BY id", {}, &Row::text) ==
          Strings{"command in pull:5", "cancel in cancel:5", "remark in inbox:5"});
    const auto fields = db.first("SELECT fields FROM tasks WHERE kind = 'command'", {}, &Row::fields).value();
    const auto merge = std::get<MergeCommand>(decode_command(fields.at("command")));
    CHECK(merge.mode == MergeMode::force);
    CHECK(merge.reason == "on fire");
  });
}

TEST_CASE("readings of format 8 do not pass for all that failed, and its idle tests stay listed") {
  const testing::TemporaryDirectory directory;
  const auto file = directory.path() / "old.db";
  load_dump(std::filesystem::path(MERGEBOT_RELEASED_FORMATS) / "8.sql", file);
  Db(file).run_script(R"(
    INSERT INTO job_readings (repo, head, check_run, finished_at, asked_at, settled, signatures)
    VALUES (1, 'head', 7, 0, 0, 1, '["TestShop"]');
    INSERT INTO tests (repo, name, used_at, trunk_workflow, trunk_listed_at, trunk_ran_at)
    VALUES (1, '!off', 9, 'a.yml', 9, 0), (1, '!on', 9, 'a.yml', 9, 9))");

  Store(file).read([](Db& db) {
    CHECK_FALSE(job_reading(db, 1, "head", {.id = 7}));
    auto history = job_history(db, 1, [](const std::string&) { return true; }, {});
    std::erase_if(history, [](const TrunkResult& each) { return !each.failures || each.failures->signatures.empty(); });
    CHECK_FALSE(history.empty());
    for (const auto& result : history) CHECK(result.failures->incomplete);
    const auto idle = idle_tests(db, 1, {}).tests;
    CHECK(idle.at(0).name == "!off");
    CHECK(std::ranges::count(idle, "!on", &IdleTest::name) == 0);
  });
}

TEST_CASE("a stored command keeps all that was parsed") {
  const auto stored = [](const char* line) { return decode_command(encode_command(parse_command(line))); };
  const auto merge = std::get<MergeCommand>(stored("merge -g -w -p low -r main"));
  CHECK((merge.mode == MergeMode::green && merge.when_ready && merge.priority == Priority::low && merge.rebase));
  CHECK(merge.rebase_onto == "main");
  CHECK_FALSE(std::get<MergeCommand>(stored("merge")).priority);
  CHECK(std::get<CherryPickCommand>(stored("cherry-pick --onto b -c critical --fixes 7")).fixes == "7");
  CHECK(std::get<RevertCommand>(stored("revert -m 'a b' -c weird")).message == "a b");
  CHECK(std::get<LabelCommand>(stored("label a b")).names == Strings{"a", "b"});
  for (const auto* line : {"cancel", "status", "drci", "retry", "try", "help", "rebase -s", "nonsense"}) {
    CHECK(stored(line).index() == parse_command(line).index());
  }
}

TEST_CASE("a queue of format 8 keeps its running candidates") {
  const testing::TemporaryDirectory directory;
  const auto file = directory.path() / "old.db";
  load_dump(std::filesystem::path(MERGEBOT_RELEASED_FORMATS) / "8.sql", file);
  // A stack of two behind #7, which the dump has under test.
  Db(file).run_script(R"(
    INSERT INTO queue_entries (repo, branch, pull, serial, joined_at, pulls, parent, commits)
    SELECT repo, branch, 21, 1, joined_at, '["20","21"]', commits ->> 0, '["a","b"]' FROM queue_entries;
    INSERT INTO queue_candidates VALUES (1, 'b', 'main', 'mergebot/queue/main/pr-21-b', 'b', 1, 0, 'running', '', '[]', 0, 0, 0))");

  const auto lineup = Store(file).read([](Db& db) { return lineup_of(db, 1, "main"); });

  CHECK(lineup.stale.empty());
  CHECK(queue::pulls_of(lineup.candidate(1).steps) == std::vector{7});
  const auto& steps = lineup.candidate(2).steps;
  REQUIRE(queue::pulls_of(steps) == std::vector{7, 20, 21});
  CHECK(steps[0].parent == lineup.queue.tip);
  CHECK(steps[1].parent == steps[0].commit);
  CHECK(steps[2].parent == "a");
}

}  // namespace
}  // namespace mergebot::store
