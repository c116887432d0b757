#include "store/pulls.hpp"

namespace mergebot::store {

std::optional<KnownPull> known_pull(Db& db, RepoId repo, int number) {
  return db.first<KnownPull>(
      "SELECT number, author, open, head, head_seen_at, base, base_sha, updated_at, revision FROM pulls "
      "WHERE repo = ? AND number = ?",
      {repo, number});
}

std::vector<int> open_pulls_at(Db& db, RepoId repo, const Sha& head) {
  return db.all<int>("SELECT number FROM pulls INDEXED BY pulls_by_head WHERE repo = ? AND head = ? AND open",
                     {repo, head});
}

std::vector<int> pulls_that_ended_at(Db& db, RepoId repo, const Sha& head) {
  return db.all<int>(
      "SELECT number FROM pulls INDEXED BY pulls_by_head WHERE repo = ?1 AND head = ?2 "
      "UNION SELECT pull FROM landings WHERE repo = ?1 AND head = ?2",
      {repo, head});
}

bool note_pull(Db& db, RepoId repo, const Pull& pull) {
  const auto known = known_pull(db, repo, pull.number);
  if (known && pull.updated_at < known->updated_at) return false;
  if (known && pull.updated_at == known->updated_at && pull.head == known->head && pull.base == known->base &&
      pull.open == known->open) {
    return false;
  }
  if (known && pull.base != known->base) {
    db.run(
        "INSERT OR IGNORE INTO base_changes (repo, pull, changed_at, former_branch, former_tip, inferred) "
        "VALUES (?, ?, ?, ?, ?, 1)",
        {repo, pull.number, pull.updated_at, known->base, known->base_sha});
  }
  if (!pull.open) {
    db.run("DELETE FROM former_heads WHERE repo = ? AND pull = ?", {repo, pull.number});
  } else if (known && pull.head != known->head) {
    db.run("REPLACE INTO former_heads (repo, pull, head) VALUES (?, ?, ?)", {repo, pull.number, known->head});
  }
  const auto head_seen_at = known && known->head == pull.head ? known->head_seen_at : pull.updated_at;
  db.run(
      "REPLACE INTO pulls (repo, number, author, open, head, head_seen_at, base, base_sha, updated_at, revision, "
      "title) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      {repo, pull.number, pull.author, pull.open, pull.head, head_seen_at, pull.base, pull.base_sha, pull.updated_at,
       known ? known->revision : 0, pull.title});
  return true;
}

void revise_pull(Db& db, RepoId repo, int number) {
  db.run("UPDATE pulls SET revision = revision + 1 WHERE repo = ? AND number = ?", {repo, number});
}

void note_head_arrival(Db& db, RepoId repo, int pull, const Sha& head, Instant time) {
  db.run(
      "INSERT INTO head_arrivals (repo, pull, head, arrived_at, own_rebase) VALUES (?, ?, ?, ?, 0) "
      "ON CONFLICT DO UPDATE SET arrived_at = max(arrived_at, excluded.arrived_at) WHERE NOT own_rebase",
      {repo, pull, head, time});
}

void note_own_rebase(Db& db, RepoId repo, int pull, const Sha& head, Instant time) {
  db.run("REPLACE INTO head_arrivals (repo, pull, head, arrived_at, own_rebase) VALUES (?, ?, ?, ?, 1)",
         {repo, pull, head, time});
}

std::optional<Instant> head_arrival(Db& db, RepoId repo, int pull, const Sha& head) {
  return db.first<Instant>("SELECT arrived_at FROM head_arrivals WHERE repo = ? AND pull = ? AND head = ?",
                           {repo, pull, head});
}

bool has_head_after(Db& db, RepoId repo, int pull, Instant time) {
  return db.any("SELECT 1 FROM head_arrivals WHERE repo = ? AND pull = ? AND arrived_at > ? AND NOT own_rebase",
                {repo, pull, time});
}

void note_base_change(Db& db, RepoId repo, int pull, const BaseChange& change) {
  db.run(
      "DELETE FROM base_changes WHERE repo = ?1 AND pull = ?2 AND inferred AND former_branch = ?3 AND changed_at = ("
      "SELECT min(changed_at) FROM base_changes WHERE repo = ?1 AND pull = ?2 AND changed_at >= ?4)",
      {repo, pull, change.former_branch, change.time});
  db.run(
      "REPLACE INTO base_changes (repo, pull, changed_at, former_branch, former_tip, inferred) "
      "VALUES (?, ?, ?, ?, ?, 0)",
      {repo, pull, change.time, change.former_branch, change.former_tip});
}

std::vector<BaseChange> base_changes(Db& db, RepoId repo, int pull) {
  return db.all<BaseChange>(
      "SELECT changed_at, former_branch, former_tip, inferred FROM base_changes WHERE repo = ? AND pull = ? "
      "ORDER BY changed_at",
      {repo, pull});
}

std::vector<std::pair<int, Sha>> pulls_that_left(Db& db, RepoId repo, std::string_view branch) {
  return db.all<std::pair<int, Sha>>(
      "SELECT pull, former_tip FROM base_changes WHERE repo = ? AND former_branch = ? AND former_tip != '' "
      "ORDER BY changed_at DESC LIMIT 100",
      {repo, branch});
}

}  // namespace mergebot::store
