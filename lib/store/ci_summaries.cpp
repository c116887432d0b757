#include "store/ci_summaries.hpp"

namespace mergebot::store {

CiSummary ci_summary(Db& db, RepoId repo, int pull) {
  return db
      .first<CiSummary>(
          "SELECT merge_base, unexplained, comment, written_at, signal_key, signal, text FROM ci_summaries "
          "WHERE repo = ? AND pull = ?",
          {repo, pull})
      .value_or(CiSummary{});
}

void save_ci_summary(Db& db, RepoId repo, int pull, const CiSummary& summary, Instant now) {
  db.run(
      "REPLACE INTO ci_summaries (repo, pull, touched_at, merge_base, unexplained, comment, written_at, signal_key, "
      "signal, text) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      {repo, pull, now, summary.merge_base, summary.unexplained, summary.comment, summary.written_at,
       summary.signal_key, summary.signal, summary.text});
}

std::optional<PublishedCheck> published_check(Db& db, RepoId repo, int pull) {
  return db.first<PublishedCheck>(
      "SELECT time, head, outcome, accepted, summary FROM published_checks WHERE repo = ? AND pull = ?", {repo, pull});
}

std::optional<PublishedCheck> published_check_of_head(Db& db, RepoId repo, const Sha& head) {
  return db.first<PublishedCheck>(
      "SELECT time, head, outcome, accepted, summary FROM published_checks INDEXED BY published_checks_by_head "
      "WHERE repo = ? AND head = ? ORDER BY time DESC",
      {repo, head});
}

void save_published_check(Db& db, RepoId repo, int pull, const PublishedCheck& check) {
  db.run(
      "REPLACE INTO published_checks (repo, pull, time, head, outcome, accepted, summary, rechecked_at) "
      "SELECT ?1, pull, ?3, ?4, ?5, ?6, ?7, ?3 FROM "
      "(SELECT ?2 AS pull UNION SELECT pull FROM published_checks WHERE repo = ?1 AND head = ?4)",
      {repo, pull, check.time, check.head, name_of(check.outcome), check.accepted, check.summary});
}

void forget_published_check(Db& db, RepoId repo, int pull) {
  db.run("DELETE FROM published_checks WHERE repo = ? AND pull = ?", {repo, pull});
}

std::vector<int> take_green_checks(Db& db, RepoId repo, int most, Instant now) {
  return db.all<int>(
      "UPDATE published_checks SET rechecked_at = ?3 WHERE repo = ?1 AND pull IN ("
      "SELECT c.pull FROM published_checks c CROSS JOIN pulls p ON p.repo = c.repo AND p.number = c.pull "
      "WHERE c.repo = ?1 AND c.outcome = 'success' AND p.open ORDER BY c.rechecked_at LIMIT ?2) RETURNING pull",
      {repo, most, now});
}

std::vector<int> unexplained_on_merge_base(Db& db, RepoId repo, const Sha& merge_base) {
  return db.all<int>(
      "SELECT s.pull FROM ci_summaries s INDEXED BY ci_summaries_unexplained "
      "CROSS JOIN pulls p ON p.repo = s.repo AND p.number = s.pull "
      "WHERE s.repo = ? AND s.merge_base = ? AND s.unexplained AND p.open",
      {repo, merge_base});
}

std::vector<int> newest_unexplained(Db& db, RepoId repo, int most) {
  return db.all<int>(
      "SELECT s.pull FROM ci_summaries s CROSS JOIN pulls p ON p.repo = s.repo AND p.number = s.pull "
      "WHERE s.repo = ? AND s.unexplained AND p.open ORDER BY s.touched_at DESC LIMIT ?",
      {repo, most});
}

std::vector<int> recent_or_green_pulls(Db& db, RepoId repo, int most) {
  return db.all<int>(
      "SELECT number FROM (SELECT number FROM pulls WHERE repo = ? AND open ORDER BY updated_at DESC LIMIT ?) "
      "UNION SELECT c.pull FROM published_checks c CROSS JOIN pulls p ON p.repo = c.repo AND p.number = c.pull "
      "WHERE c.repo = ? AND c.outcome = 'success' AND p.open",
      {repo, most, repo});
}

void forget_ci_summaries_before(Db& db, RepoId repo, Instant time) {
  db.run(
      "DELETE FROM ci_summaries AS s WHERE repo = ? AND touched_at < ? "
      "AND NOT EXISTS (SELECT 1 FROM pulls WHERE repo = s.repo AND number = s.pull AND open)",
      {repo, time});
  db.run(
      "DELETE FROM published_checks AS c WHERE repo = ? AND time < ? "
      "AND NOT EXISTS (SELECT 1 FROM pulls WHERE repo = c.repo AND number = c.pull AND open)",
      {repo, time});
}

}  // namespace mergebot::store
