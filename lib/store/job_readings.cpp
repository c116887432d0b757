#include "store/job_readings.hpp"

namespace mergebot::store {

std::optional<JobFailures> job_reading(Db& db, RepoId repo, const Sha& head, const Check& check) {
  return db.first<JobFailures>(
      "SELECT line, signatures, incomplete, runner_lost, log_missing, tests, errors, only_tests FROM job_readings "
      "WHERE repo = ? AND head = ? AND check_run = ? AND finished_at = ? AND settled",
      {repo, head, check.id, check.finished_at});
}

void save_job_reading(Db& db, RepoId repo, const Sha& head, const Check& check, const JobFailures& failures,
                      Instant now) {
  db.run(
      "INSERT OR REPLACE INTO job_readings (repo, head, check_run, finished_at, asked_at, settled, line, signatures, "
      "incomplete, runner_lost, log_missing, tests, errors, only_tests) VALUES (?, ?, ?, ?, ?, 1, ?, ?, ?, ?, ?, ?, ?, "
      "?)",
      {repo, head, check.id, check.finished_at, now, failures.line, encode(failures.signatures), failures.incomplete,
       failures.runner_lost, failures.log_missing, encode(failures.tests), encode(failures.errors),
       failures.only_tests});
}

std::optional<LateLog> late_log(Db& db, RepoId repo, const Sha& head, const Check& check) {
  return db.first<LateLog>(
      "SELECT asked_at, tried_at, line FROM job_readings "
      "WHERE repo = ? AND head = ? AND check_run = ? AND finished_at = ? AND NOT settled",
      {repo, head, check.id, check.finished_at});
}

void save_late_log(Db& db, RepoId repo, const Sha& head, const Check& check, const LateLog& log) {
  db.run(
      "REPLACE INTO job_readings (repo, head, check_run, finished_at, asked_at, tried_at, line) "
      "VALUES (?, ?, ?, ?, ?, ?, ?)",
      {repo, head, check.id, check.finished_at, log.asked_at, log.tried_at, log.line});
}

std::string status_description(Db& db, RepoId repo, const Sha& head, std::int64_t status) {
  return db
      .first<std::string>("SELECT description FROM commit_statuses WHERE repo = ? AND head = ? AND id = ?",
                          {repo, head, status})
      .value_or("");
}

void forget_job_readings_before(Db& db, RepoId repo, Instant time) {
  db.run("DELETE FROM job_readings WHERE repo = ? AND asked_at < ?", {repo, time});
}

}  // namespace mergebot::store
