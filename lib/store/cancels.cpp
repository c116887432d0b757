#include "store/cancels.hpp"

namespace mergebot::store {

void note_cancel(Db& db, RepoId repo, int pull, Instant written_at) {
  db.run(
      "INSERT INTO cancels (repo, pull, written_at) VALUES (?, ?, ?) "
      "ON CONFLICT DO UPDATE SET written_at = max(written_at, excluded.written_at)",
      {repo, pull, written_at});
}

bool has_cancel_after(Db& db, RepoId repo, int pull, Instant time) {
  return db.any("SELECT 1 FROM cancels WHERE repo = ? AND pull = ? AND written_at > ?", {repo, pull, time});
}

bool cancel_may_be_waiting(Db& db, RepoId repo, int pull) {
  return db.any(
      "SELECT 1 FROM tasks JOIN remarks ON remarks.id = json_extract(fields, '$.remark') "
      "WHERE ordered AND tasks.repo = ? AND lane = 'pull:' || ? "
      "AND coalesce(json_extract(fields, '$.line'), body) LIKE '%cancel%'",
      {repo, pull});
}

}  // namespace mergebot::store
