#include "store/job_readings.hpp"

namespace mergebot::store {

std::optional<JobFailures> job_reading(Db& db, RepoId repo, const Sha& head, const Check& check) {
  if (check.kind != CheckKind::job && check.kind != CheckKind::app) return std::nullopt;
  return db.first(
      "SELECT line, signatures, incomplete, runner_lost, log_missing FROM job_readings "
      "WHERE repo = ? AND head = ? AND check_run = ? AND finished_at = ? AND settled",
      {repo, head, check.id, check.finished_at}, [](Row& row) {
        return JobFailures{row.text(), row.strings(), row.flag(), row.flag(), row.flag()};
      });
}

void save_job_reading(Db& db, RepoId repo, const Sha& head, const Check& check, const JobFailures& failures,
                      Instant now) {
  db.run(
      "INSERT OR REPLACE INTO job_readings (repo, head, check_run, finished_at, asked_at, settled, line, signatures, "
      "incomplete, runner_lost, log_missing) VALUES (?, ?, ?, ?, ?, 1, ?, ?, ?, ?, ?)",
      {repo, head, check.id, check.finished_at, now, failures.line, encode(failures.signatures), failures.incomplete,
       failures.runner_lost, failures.log_missing});
}

Instant note_absent_log(Db& db, RepoId repo, const Sha& head, const Check& check, Instant now) {
  db.run("INSERT OR IGNORE INTO job_readings (repo, head, check_run, finished_at, asked_at) VALUES (?, ?, ?, ?, ?)",
         {repo, head, check.id, check.finished_at, now});
  return db
      .first("SELECT asked_at FROM job_readings WHERE repo = ? AND head = ? AND check_run = ? AND finished_at = ?",
             {repo, head, check.id, check.finished_at}, &Row::time)
      .value();
}

int count_job_readings(Db& db, RepoId repo, const Sha& head) {
  return db.first("SELECT count(*) FROM job_readings WHERE repo = ? AND head = ?", {repo, head}, &Row::number).value();
}

std::string status_description(Db& db, RepoId repo, const Sha& head, std::int64_t status) {
  return db
      .first("SELECT description FROM commit_statuses WHERE repo = ? AND head = ? AND id = ?", {repo, head, status},
             &Row::text)
      .value_or("");
}

void forget_job_readings_before(Db& db, RepoId repo, Instant time) {
  db.run("DELETE FROM job_readings WHERE repo = ? AND asked_at < ?", {repo, time});
}

}  // namespace mergebot::store
