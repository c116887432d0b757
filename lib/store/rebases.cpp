#include "store/rebases.hpp"

namespace mergebot::store {

void save_rebase(Db& db, RepoId repo, std::int64_t task, const Rebase& rebase, const Strings& ignored, Instant now) {
  db.run("DELETE FROM rebases WHERE task = ? OR planned_at < ?", {task, now - std::chrono::days(30)});
  db.run(
      "INSERT INTO rebases (task, repo, onto, onto_tip, fork, within_base, dropped, carried, ignored, planned_at, "
      "pushed_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
      {task, repo, rebase.onto, rebase.onto_tip, rebase.fork, rebase.within_base, rebase.dropped, rebase.carried,
       encode(ignored), now});
  int position = 0;
  for (const auto& move : rebase.moves) {
    db.run("INSERT INTO rebase_moves (task, position, pull, branch, former_tip, tip) VALUES (?, ?, ?, ?, ?, ?)",
           {task, position++, move.pull, move.branch, move.from, move.to});
  }
}

std::optional<RecordedRebase> rebase_of_task(Db& db, std::int64_t task) {
  auto found = db.first(
      "SELECT onto, onto_tip, fork, within_base, dropped, carried, ignored, pushed_at FROM rebases WHERE task = ?",
      {task}, [](Row& row) {
        return RecordedRebase{{row.text(), row.text(), row.text(), row.flag(), {}, row.number(), row.flag()},
                              row.strings(),
                              read_as<std::optional<Instant>>(row)};
      });
  if (!found) return std::nullopt;
  found->rebase.moves = db.all<BranchMove>(
      "SELECT pull, branch, former_tip, tip FROM rebase_moves WHERE task = ? ORDER BY position", {task});
  return found;
}

void mark_rebase_pushed(Db& db, std::int64_t task, Instant now) {
  db.run("UPDATE rebases SET pushed_at = ? WHERE task = ?", {now, task});
}

bool was_rebased_from(Db& db, RepoId repo, int pull, const Sha& head, const Sha& earlier) {
  return db.any(
      "WITH RECURSIVE heads (head) AS (VALUES (?3) UNION "
      "SELECT former_tip FROM heads JOIN rebase_moves ON tip = head JOIN rebases USING (task) "
      "WHERE repo = ?1 AND pull = ?2 AND within_base AND pushed_at != 0) SELECT 1 FROM heads WHERE head = ?4",
      {repo, pull, head, earlier});
}

std::vector<Sha> heads_rebased_since(Db& db, RepoId repo, int pull, Instant since) {
  return db.all<std::string>(
      "SELECT former_tip FROM rebases JOIN rebase_moves USING (task) WHERE repo = ? AND pull = ? AND pushed_at > ?",
      {repo, pull, since});
}

}  // namespace mergebot::store
