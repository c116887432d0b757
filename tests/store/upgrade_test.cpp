#include <catch2/catch.hpp>
#include <fstream>
#include <sstream>

#include "store/documents.hpp"
#include "store/merges.hpp"
#include "store/repos.hpp"
#include "store/store.hpp"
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

}  // namespace
}  // namespace mergebot::store
