#include "store/retention.hpp"

namespace mergebot::store {

void prune_deliveries(Db& db, Instant before) {
  db.run("DELETE FROM deliveries WHERE received_at < ?", {before});
  db.run("DELETE FROM outsider_replies WHERE time < ?", {before});
}

void prune_remarks(Db& db, RepoId repo, Instant before) {
  db.run(
      "DELETE FROM remarks WHERE repo = ?1 AND written_at < ?2 "
      "AND number NOT IN (SELECT number FROM tasks WHERE repo = ?1 AND ordered)",
      {repo, before});
  db.run("DELETE FROM cancels WHERE repo = ? AND written_at < ?", {repo, before});
  db.run(
      "DELETE FROM head_pushes WHERE repo = ?1 "
      "AND pull IN (SELECT number FROM pulls WHERE repo = ?1 AND NOT open AND updated_at < ?2)",
      {repo, before});
  db.run(
      "DELETE FROM head_arrivals WHERE repo = ?1 "
      "AND pull IN (SELECT number FROM pulls WHERE repo = ?1 AND NOT open AND updated_at < ?2)",
      {repo, before});
}

}  // namespace mergebot::store
