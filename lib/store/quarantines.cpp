#include "store/quarantines.hpp"

#include <utility>

namespace mergebot::store {

std::vector<QuarantineMark> quarantine_marks(Db& db, RepoId repo, const CiSettings& settings) {
  auto marks = mapped(settings.quarantined_tests, [](const std::string& test) { return QuarantineMark{test}; });
  for (auto& each : quarantines(db, repo)) {
    if (each.mark.issue != 0) marks.push_back(std::move(each.mark));
  }
  return marks;
}

std::vector<Quarantine> quarantines(Db& db, RepoId repo) {
  return db.all<Quarantine>(
      "SELECT test, issue, since, said_to_pass FROM quarantines WHERE repo = ? ORDER BY issue, test", {repo});
}

std::vector<FailedTest> failed_tests(Db& db, RepoId repo) {
  return db.all<FailedTest>(
      "SELECT value, job, max(time) FROM ("
      "SELECT tests, name AS job, finished_at AS time FROM trunk_jobs j JOIN trunk_results r ON r.job = j.id "
      "WHERE j.repo = ?1 AND signatures != '[]' UNION ALL "
      "SELECT tests, '', finished_at FROM job_readings WHERE repo = ?1 UNION ALL "
      "SELECT tests, '', received_at FROM sent_reports WHERE repo = ?1), json_each(tests) GROUP BY value, job",
      {repo});
}

bool any_job_passed(Db& db, RepoId repo, Instant since) {
  return db.any(
      "SELECT 1 FROM trunk_results WHERE repo = ? AND outcome = 'success' AND finished_at >= ? "
      "ORDER BY position DESC LIMIT 1",
      {repo, since});
}

bool set_quarantine_issue(Db& db, RepoId repo, int issue, const std::optional<std::string>& test, Instant now) {
  int changed =
      db.run("DELETE FROM quarantines WHERE repo = ? AND issue = ? AND test != ?", {repo, issue, test.value_or("")});
  if (test) {
    changed += db.run("INSERT OR IGNORE INTO quarantines (repo, issue, test, since) VALUES (?, ?, ?, ?)",
                      {repo, issue, *test, now});
  }
  return changed > 0;
}

void note_quarantined_names(Db& db, RepoId repo, const Strings& names, Instant now) {
  const auto list = encode(names);
  db.run("DELETE FROM quarantines WHERE repo = ? AND issue = 0 AND test NOT IN (SELECT value FROM json_each(?))",
         {repo, list});
  db.run("INSERT OR IGNORE INTO quarantines (repo, issue, test, since) SELECT ?, 0, value, ? FROM json_each(?)",
         {repo, now, list});
}

void set_said_to_pass(Db& db, RepoId repo, const QuarantineMark& mark, bool said) {
  db.run("UPDATE quarantines SET said_to_pass = ? WHERE repo = ? AND issue = ? AND test = ?",
         {said, repo, mark.issue, mark.test});
}

}  // namespace mergebot::store
