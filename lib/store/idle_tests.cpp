#include "store/idle_tests.hpp"

namespace mergebot::store {

IdleTests idle_tests(Db& db, RepoId repo, Instant since, int most) {
  const bool active = db.any(
      "SELECT 1 FROM trunk_test_runs WHERE repo = ?1 AND finished_at >= ?2 UNION ALL "
      "SELECT 1 FROM trunk_commits WHERE repo = ?1 AND seen_at >= ?2",
      {repo, since});
  const auto stopped_before = active ? since : Instant{};
  IdleTests idle;
  db.each(
      "WITH listings AS (SELECT test, workflow, listed_at, ran_at, listed_at < whole_at AS gone, "
      "listed_at >= whole_at AND max(listed_at, unread_at) < ?2 AS stopped, "
      "row_number() OVER (PARTITION BY test ORDER BY listed_at DESC) AS age "
      "FROM test_sources s JOIN trunk_tests ON source = s.id WHERE s.repo = ?1) "
      "SELECT name, max(iif(age = 1, workflow, '')), min(gone), min(gone OR stopped), max(listed_at), max(ran_at), "
      "count(*) OVER () FROM listings JOIN tests ON tests.id = test GROUP BY test "
      "HAVING NOT max(ran_at = listed_at AND NOT gone AND NOT stopped) ORDER BY name LIMIT ?3",
      {repo, stopped_before, most}, [&](Row& row) {
        IdleTest test{.name = row.text(), .workflow = row.text()};
        const bool gone = row.flag();
        if (row.flag()) test.why = gone ? IdleTest::Why::vanished : IdleTest::Why::stopped;
        test.last_listed_at = row.time();
        if (const auto ran_at = row.time(); ran_at != Instant{}) test.last_run_at = ran_at;
        idle.total = row.integer();
        idle.tests.push_back(std::move(test));
        return true;
      });
  return idle;
}

std::string_view name_of(IdleTest::Why why) {
  if (why == IdleTest::Why::skipped) return "skipped";
  return why == IdleTest::Why::vanished ? "vanished" : "stopped";
}

}  // namespace mergebot::store
