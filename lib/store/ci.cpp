#include "store/ci.hpp"

#include <fmt/core.h>

namespace mergebot::store {
namespace {

constexpr std::string_view check_columns =
    "repo, head, id, suite, name, app, outcome, url, started_at, completed_at, attempt, queued";
constexpr std::string_view one_check = "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";

int write_check(Db& db, std::string_view sql, RepoId repo, const CheckRun& check) {
  return db.run(sql, {repo, check.head, check.id, check.suite_id, check.name, check.app, name_of(check.outcome),
                      check.url, check.started_at, check.completed_at, check.attempt, check.queued});
}

/// A finished check run is pending again only if its app has started it over.
std::string noting_checks(std::string_view rows) {
  return fmt::format(
      "INSERT INTO check_runs ({}) {} ON CONFLICT DO UPDATE "
      "SET suite = excluded.suite, name = excluded.name, outcome = excluded.outcome, url = excluded.url, "
      "started_at = excluded.started_at, completed_at = excluded.completed_at, attempt = excluded.attempt, "
      "queued = excluded.queued "
      "WHERE ((excluded.outcome, excluded.completed_at, excluded.suite) != (outcome, completed_at, suite) "
      "OR excluded.queued < queued) "
      "AND iif(excluded.outcome = 'pending', outcome = 'pending' OR excluded.started_at > completed_at, "
      "excluded.completed_at >= completed_at)",
      check_columns, rows);
}

}  // namespace

bool note_ci(Db& db, RepoId repo, const WorkflowRun& run) {
  return db.run(
             "INSERT INTO workflow_runs (repo, head, id, suite, name, path, event, branch, attempt, outcome, url, "
             "created_at, updated_at, started_at, pull, title) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
             "ON CONFLICT DO UPDATE SET name = excluded.name, attempt = excluded.attempt, outcome = excluded.outcome, "
             "updated_at = excluded.updated_at, started_at = excluded.started_at "
             "WHERE (excluded.attempt, excluded.outcome, excluded.name) != (attempt, outcome, name) "
             "AND (excluded.attempt, excluded.updated_at, excluded.outcome != 'pending') >= "
             "(attempt, updated_at, outcome != 'pending')",
             {repo, run.head, run.id, run.suite_id, run.name, run.path, run.event, run.branch, run.attempt,
              name_of(run.outcome), run.url, run.created_at, run.updated_at, run.started_at, run.pull, run.title}) > 0;
}

bool note_ci(Db& db, RepoId repo, const CheckRun& check) {
  static const auto sql = noting_checks(one_check);
  return write_check(db, sql, repo, check) > 0;
}

void set_aside(Db& db, RepoId repo, const CheckRun& job) {
  static const auto sql = fmt::format("INSERT INTO job_news ({}) {}", check_columns, one_check);
  write_check(db, sql, repo, job);
}

std::vector<Suite> note_jobs_set_aside(Db& db) {
  auto suites = db.all<Suite>("SELECT DISTINCT repo, head, suite FROM job_news", {});
  if (suites.empty()) return suites;
  static const auto sql =
      noting_checks(fmt::format("SELECT {} FROM job_news WHERE true ORDER BY rowid", check_columns));
  db.run(sql);
  // Otherwise each of its pages is written once more, with zeroes.
  db.run_script("PRAGMA secure_delete = FAST; DELETE FROM job_news; PRAGMA secure_delete = ON");
  return suites;
}

bool note_ci(Db& db, RepoId repo, const CommitStatus& status) {
  return db.run(
             "INSERT OR IGNORE INTO commit_statuses (repo, head, id, context, outcome, url, description, creator, "
             "created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
             {repo, status.head, status.id, status.context, name_of(status.outcome), status.url, status.description,
              status.creator, status.created_at}) > 0;
}

bool note_ci(Db& db, RepoId repo, const CiReport& report) {
  bool news = false;
  for (const auto& run : report.runs) news |= note_ci(db, repo, run);
  for (const auto& check : report.check_runs) news |= note_ci(db, repo, check);
  for (const auto& status : report.statuses) news |= note_ci(db, repo, status);
  return news;
}

CiReport ci_report(Db& db, RepoId repo, const Sha& head) {
  return {db.all<WorkflowRun>(
              "SELECT id, suite, name, path, event, branch, head, attempt, outcome, url, created_at, updated_at, "
              "started_at, pull, title FROM workflow_runs WHERE repo = ? AND head = ?",
              {repo, head}),
          db.all<CheckRun>("SELECT id, suite, name, app, head, outcome, url, started_at, completed_at, attempt, queued "
                           "FROM check_runs WHERE repo = ? AND head = ?",
                           {repo, head}),
          db.all<CommitStatus>("SELECT id, context, head, outcome, url, description, creator, created_at "
                               "FROM commit_statuses WHERE repo = ? AND head = ?",
                               {repo, head})};
}

bool run_is_pending(Db& db, const Suite& suite) {
  return db.any("SELECT 1 FROM workflow_runs WHERE repo = ? AND head = ? AND suite = ? AND outcome = 'pending'",
                {suite.repo, suite.head, suite.id});
}

std::vector<std::int64_t> lively_runs(Db& db, RepoId repo, const Sha& head, Instant news_since) {
  return db.all<std::int64_t>(
      "SELECT id FROM workflow_runs WHERE repo = ?1 AND head = ?2 AND outcome = 'pending' AND EXISTS ("
      "SELECT 1 FROM check_runs WHERE repo = ?1 AND head = ?2 AND max(started_at, completed_at) >= ?3)",
      {repo, head, news_since});
}

bool runs_without_failure(Db& db, RepoId repo, const Sha& head) {
  return db.any(
      "SELECT 1 FROM workflow_runs WHERE repo = ?1 AND head = ?2 AND outcome = 'pending' AND NOT EXISTS ("
      "SELECT 1 FROM (SELECT outcome FROM workflow_runs WHERE repo = ?1 AND head = ?2 "
      "UNION ALL SELECT outcome FROM check_runs WHERE repo = ?1 AND head = ?2 "
      "UNION ALL SELECT outcome FROM commit_statuses WHERE repo = ?1 AND head = ?2) "
      "WHERE outcome NOT IN ('pending', 'success', 'skipped'))",
      {repo, head});
}

bool has_ci(Db& db, RepoId repo, const Sha& head) {
  return db.any(
      "SELECT 1 FROM workflow_runs WHERE repo = ?1 AND head = ?2 "
      "UNION ALL SELECT 1 FROM check_runs WHERE repo = ?1 AND head = ?2 "
      "UNION ALL SELECT 1 FROM commit_statuses WHERE repo = ?1 AND head = ?2",
      {repo, head});
}

std::vector<Sha> unused_ci_heads(Db& db, RepoId repo, Instant before) {
  return db.all<std::string>(
      "SELECT head FROM (SELECT head, max(updated_at) AS time FROM workflow_runs WHERE repo = ?1 GROUP BY head "
      "UNION ALL SELECT head, max(max(started_at, completed_at)) FROM check_runs WHERE repo = ?1 GROUP BY head "
      "UNION ALL SELECT head, max(created_at) FROM commit_statuses WHERE repo = ?1 GROUP BY head) "
      "WHERE head NOT IN (SELECT head FROM pulls WHERE repo = ?1 AND open) "
      "AND head NOT IN (SELECT sha FROM trunk_commits WHERE repo = ?1) GROUP BY head HAVING max(time) < ?2",
      {repo, before});
}

void forget_ci(Db& db, RepoId repo, const Sha& head) {
  db.run("DELETE FROM workflow_runs WHERE repo = ? AND head = ?", {repo, head});
  db.run("DELETE FROM check_runs WHERE repo = ? AND head = ?", {repo, head});
  db.run("DELETE FROM commit_statuses WHERE repo = ? AND head = ?", {repo, head});
}

}  // namespace mergebot::store
