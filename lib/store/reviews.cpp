#include "store/reviews.hpp"

namespace mergebot::store {

Sha note_review_base(Db& db, RepoId repo, std::int64_t review, const Sha& base) {
  db.run("INSERT OR IGNORE INTO review_bases (repo, review, base_sha) VALUES (?, ?, ?)", {repo, review, base});
  return *db.first("SELECT base_sha FROM review_bases WHERE repo = ? AND review = ?", {repo, review}, &Row::text);
}

}  // namespace mergebot::store
