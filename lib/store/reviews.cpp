#include "store/reviews.hpp"

namespace mergebot::store {

Sha note_review_base(Db& db, RepoId repo, std::int64_t review, const Sha& base) {
  db.run("INSERT OR IGNORE INTO review_bases (repo, review, base_sha) VALUES (?, ?, ?)", {repo, review, base});
  return review_base(db, repo, review).value();
}

std::optional<Sha> review_base(Db& db, RepoId repo, std::int64_t review) {
  return db.first<std::string>("SELECT base_sha FROM review_bases WHERE repo = ? AND review = ?", {repo, review});
}

void note_head_push(Db& db, RepoId repo, int pull, const Push& push) {
  db.run("INSERT OR IGNORE INTO head_pushes (repo, pull, head, pusher, pushed_at) VALUES (?, ?, ?, ?, ?)",
         {repo, pull, push.after, push.pusher, push.time});
}

Pushes head_pushes(Db& db, RepoId repo, int pull) {
  return db.all("SELECT head, pusher, pushed_at FROM head_pushes WHERE repo = ? AND pull = ? ORDER BY pushed_at, id",
                {repo, pull}, [](Row& row) {
                  return Push{"", row.text(), row.text(), row.time()};
                });
}

std::optional<Instant> last_landed_at(Db& db, RepoId repo, int pull, const Sha& head, const std::string& branch) {
  return db.first<Instant>(
      "SELECT max(time, reverted_at) FROM landings WHERE repo = ?1 AND pull = ?2 AND confirmed UNION ALL "
      "SELECT max(time, reverted_at) FROM landings WHERE repo = ?1 AND head = ?3 AND branch = ?4 AND confirmed "
      "ORDER BY 1 DESC",
      {repo, pull, head, branch});
}

bool has_head_landed(Db& db, RepoId repo, const Sha& head) {
  return db.any("SELECT 1 FROM landings WHERE repo = ? AND head = ? AND confirmed", {repo, head});
}

}  // namespace mergebot::store
