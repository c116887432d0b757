#include "store/idle_tests.hpp"

namespace mergebot::store {

IdleTests idle_tests(Db& db, RepoId repo, Instant since, int most) {
  IdleTests idle;
  db.each(
      "SELECT name, trunk_workflow, trunk_listed_at, trunk_ran_at, count(*) OVER () FROM tests "
      "WHERE repo = ?1 AND trunk_listed_at > 0 AND trunk_ran_at < ?2 AND (trunk_listed_at >= ?2 OR trunk_workflow IN "
      "(SELECT workflow FROM trunk_test_runs WHERE repo = ?1 AND whole AND finished_at >= ?2)) ORDER BY name LIMIT ?3",
      {repo, since, most}, [&](Row& row) {
        IdleTest test;
        test.name = row.text();
        test.workflow = row.text();
        test.last_listed_at = row.time();
        test.vanished = test.last_listed_at < since;
        if (const auto ran_at = row.time(); ran_at != Instant{}) test.last_run_at = ran_at;
        idle.total = row.integer();
        idle.tests.push_back(std::move(test));
        return true;
      });
  return idle;
}

}  // namespace mergebot::store
