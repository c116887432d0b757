#include "store/test_reports.hpp"

#include <utility>

namespace mergebot::store {

TestId test_id(Db& db, RepoId repo, const std::string& name, Instant now) {
  const auto known =
      db.first<std::pair<TestId, Instant>>("SELECT id, used_at FROM tests WHERE repo = ? AND name = ?", {repo, name});
  if (!known) return db.insert("INSERT INTO tests (repo, name, used_at) VALUES (?, ?, ?)", {repo, name, now});
  if (known->second + std::chrono::days(1) < now)
    db.run("UPDATE tests SET used_at = ? WHERE id = ?", {now, known->first});
  return known->first;
}

std::string test_name(Db& db, TestId test) {
  return db.first<std::string>("SELECT name FROM tests WHERE id = ?", {test}).value_or("");
}

std::optional<TestArtifact> test_artifact(Db& db, RepoId repo, std::int64_t artifact) {
  return db.first<TestArtifact>("SELECT problem, results FROM test_artifacts WHERE repo = ? AND id = ?",
                                {repo, artifact});
}

void save_test_artifact(Db& db, RepoId repo, std::int64_t artifact, const TestArtifact& read, Instant now) {
  db.run("INSERT OR REPLACE INTO test_artifacts (repo, id, problem, results, read_at) VALUES (?, ?, ?, ?, ?)",
         {repo, artifact, read.problem, read.results, now});
}

std::optional<std::vector<forge::Artifact>> run_artifacts(Db& db, RepoId repo, const WorkflowRun& run) {
  const auto values = db.first<Strings>(
      "SELECT artifacts FROM run_artifacts WHERE repo = ? AND run = ? AND attempt = ?", {repo, run.id, run.attempt});
  if (!values) return std::nullopt;
  std::vector<forge::Artifact> artifacts;
  for (std::size_t at = 0; at < values->size(); at += 4) {
    artifacts.push_back({.id = std::stoll(values->at(at)),
                         .name = values->at(at + 1),
                         .size = std::stoll(values->at(at + 2)),
                         .expired = !values->at(at + 3).empty()});
  }
  return artifacts;
}

void save_run_artifacts(Db& db, RepoId repo, const WorkflowRun& run, const std::vector<forge::Artifact>& artifacts,
                        Instant now) {
  Strings values;
  for (const auto& artifact : artifacts) {
    values.insert(values.end(), {std::to_string(artifact.id), artifact.name, std::to_string(artifact.size),
                                 artifact.expired ? "expired" : ""});
  }
  db.run("INSERT OR REPLACE INTO run_artifacts (repo, run, attempt, artifacts, read_at) VALUES (?, ?, ?, ?, ?)",
         {repo, run.id, run.attempt, encode(values), now});
}

std::optional<WorkflowRun> uncounted_trunk_run(Db& db, RepoId repo, std::string_view branch, Instant since) {
  return db.first(
      "SELECT id, path, event, attempt, outcome, updated_at FROM workflow_runs AS run "
      "WHERE repo = ? AND branch = ? AND updated_at >= ? AND event IN ('push', 'schedule', 'workflow_dispatch') "
      "AND outcome IN ('success', 'failure', 'timed_out', 'cancelled') AND NOT EXISTS (SELECT 1 FROM trunk_test_runs "
      "AS "
      "counted WHERE (counted.repo, counted.run, counted.attempt) = (run.repo, run.id, run.attempt)) "
      "ORDER BY updated_at DESC LIMIT 1",
      {repo, branch, since}, [](Row& row) {
        return WorkflowRun{.id = row.integer(),
                           .path = row.text(),
                           .event = row.text(),
                           .attempt = row.number(),
                           .outcome = outcome_named(row.text()).value_or(Outcome::failure),
                           .updated_at = row.time()};
      });
}

TestSource test_source(Db& db, RepoId repo, const WorkflowRun& run, const std::string& name) {
  db.run("INSERT OR IGNORE INTO test_sources (repo, workflow, name) VALUES (?, ?, ?)", {repo, run.path, name});
  return db
      .first<TestSource>("SELECT id, artifacts FROM test_sources WHERE repo = ? AND workflow = ? AND name = ?",
                         {repo, run.path, name})
      .value();
}

void count_trunk_test(Db& db, const WorkflowRun& run, std::int64_t source, TestId test, bool ran) {
  db.run(
      "INSERT INTO trunk_tests (test, source, listed_at, ran_at) VALUES (?1, ?2, ?3, iif(?4, ?3, 0)) ON CONFLICT "
      "DO UPDATE SET listed_at = max(listed_at, excluded.listed_at), ran_at = max(ran_at, excluded.ran_at)",
      {test, source, run.updated_at, ran});
}

void mark_source_whole(Db& db, const WorkflowRun& run, const TestSource& source) {
  db.run("UPDATE test_sources SET whole_at = ?1, artifacts = ?2 WHERE id = ?3 AND whole_at <= ?1",
         {run.updated_at, source.artifacts, source.id});
}

void mark_reports_unread(Db& db, RepoId repo, const WorkflowRun& run) {
  db.run("UPDATE test_sources SET unread_at = max(unread_at, ?) WHERE repo = ? AND workflow = ?",
         {run.updated_at, repo, run.path});
}

void mark_trunk_run_counted(Db& db, RepoId repo, const WorkflowRun& run, bool whole) {
  db.run(
      "INSERT OR REPLACE INTO trunk_test_runs (repo, run, attempt, workflow, whole, finished_at) VALUES (?, ?, ?, ?, "
      "?, ?)",
      {repo, run.id, run.attempt, run.path, whole, run.updated_at});
  if (whole) mark_source_whole(db, run, test_source(db, repo, run, ""));
}

void prune_test_reports(Db& db, RepoId repo, Instant reports_before, Instant names_before) {
  db.run("DELETE FROM test_artifacts WHERE repo = ? AND read_at < ?", {repo, reports_before});
  db.run("DELETE FROM run_artifacts WHERE repo = ? AND read_at < ?", {repo, reports_before});
  db.run("DELETE FROM trunk_test_runs WHERE repo = ? AND finished_at < ?", {repo, names_before});
  db.run("DELETE FROM tests WHERE repo = ? AND used_at < ?", {repo, names_before});
  db.run(
      "DELETE FROM test_sources WHERE repo = ? AND whole_at < ? "
      "AND NOT EXISTS (SELECT 1 FROM trunk_tests WHERE source = test_sources.id)",
      {repo, names_before});
}

}  // namespace mergebot::store
