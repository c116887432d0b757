#include "store/activity.hpp"

#include <limits>

namespace mergebot::store {
namespace {

AuditEntry read_activity(Row& row) {
  return {row.integer(), row.time(), row.text(), row.text(), row.number(), row.text(), row.flag()};
}

}  // namespace

std::string pull_title(Db& db, RepoId repo, int pull) {
  return db.first<std::string>("SELECT title FROM pulls WHERE repo = ? AND number = ?", {repo, pull}).value_or("");
}

std::vector<int> open_pull_numbers(Db& db, RepoId repo) {
  return db.all<int>("SELECT number FROM pulls WHERE repo = ? AND open ORDER BY updated_at DESC, number DESC", {repo});
}

std::vector<PastLanding> recent_landings(Db& db, RepoId repo, int most) {
  return db.all<PastLanding>(
      "SELECT pull, author, branch, landed_commit, time, revert_commit != '' FROM landings "
      "WHERE repo = ? AND confirmed ORDER BY time DESC, id DESC LIMIT ?",
      {repo, most});
}

int count_landings(Db& db, RepoId repo, Instant since) {
  return *db.first<int>("SELECT count(*) FROM landings WHERE repo = ? AND time >= ? AND confirmed", {repo, since});
}

std::vector<PastRevert> recent_reverts(Db& db, RepoId repo, Instant since, int most) {
  return db.all<PastRevert>(
      "SELECT l.pull, r.requester, r.reason, r.class, r.time FROM reverts r JOIN landings l ON l.id = r.landing "
      "WHERE r.repo = ? AND r.time >= ? AND r.confirmed ORDER BY r.time DESC LIMIT ?",
      {repo, since, most});
}

std::vector<AuditEntry> recent_forced_merges(Db& db, RepoId repo, int most) {
  return db.all(
      "SELECT id, time, actor, action, pull, detail, bypass FROM audit WHERE repo = ? AND action = 'force_merged' "
      "ORDER BY time DESC LIMIT ?",
      {repo, most}, read_activity);
}

std::vector<AuditEntry> recent_departures(Db& db, RepoId repo, Instant since, int most) {
  return db.all(
      "SELECT id, time, actor, action, pull, detail, bypass FROM audit a WHERE repo = ? AND time >= ? "
      "AND action IN ('merge_failed', 'merge_cancelled', 'merge_unqueued') AND 'merge_queued' = ("
      "  SELECT s.action FROM audit s INDEXED BY audit_by_pull WHERE s.repo = a.repo AND s.pull = a.pull AND s.id < "
      "a.id "
      "  AND s.action IN ('merge_started', 'merge_queued', 'merge_unqueued') ORDER BY s.id DESC LIMIT 1) "
      "ORDER BY id DESC LIMIT ?",
      {repo, since, most}, read_activity);
}

std::vector<PastMerge> merges_since(Db& db, RepoId repo, Instant since) {
  return db.all(
      "SELECT time, action = 'force_merged', coalesce(("
      "  SELECT CASE WHEN s.action = 'merge_started' AND a.action != 'landed_outside' THEN a.time - s.time END FROM "
      "audit s INDEXED BY audit_by_pull "
      "  WHERE s.repo = a.repo AND s.pull = a.pull AND s.id < a.id "
      "  AND s.action IN ('merge_started', 'merge_failed', 'merge_cancelled', 'merged', 'force_merged') "
      "  ORDER BY s.id DESC LIMIT 1), -1) "
      "FROM audit a WHERE repo = ? AND time >= ? "
      "AND action IN ('merged', 'force_merged', 'landed_outside') AND pull != 0 ORDER BY time DESC",
      {repo, since}, [](Row& row) {
        PastMerge merge{row.time(), row.flag()};
        if (const auto took = row.integer(); took >= 0) merge.took = Duration(took);
        return merge;
      });
}

std::vector<AuditEntry> filtered_audit(Db& db, RepoId repo, const AuditFilter& filter, int most) {
  const std::string sql =
      std::string("SELECT id, time, actor, action, pull, detail, bypass FROM audit WHERE repo = ?1 AND ") +
      (filter.pull != 0 ? "pull = ?2" : "?2 = 0") +
      " AND id < ?3 AND (?4 = '' OR actor = ?4 COLLATE NOCASE) AND (?5 = '' OR action = ?5) "
      "AND (?6 = '' OR instr(lower(detail), lower(?6))) AND bypass >= ?8 ORDER BY id DESC LIMIT ?7";
  const auto before = filter.before != 0 ? filter.before : std::numeric_limits<std::int64_t>::max();
  return db.all(sql, {repo, filter.pull, before, filter.actor, filter.action, filter.words, most, filter.bypasses},
                read_activity);
}

Strings audited_actions(Db& db, RepoId repo) {
  return db.all<std::string>("SELECT DISTINCT action FROM audit WHERE repo = ? ORDER BY action", {repo});
}

}  // namespace mergebot::store
