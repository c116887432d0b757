#include "store/remarks.hpp"

namespace mergebot::store {

std::optional<std::int64_t> add_remark(Db& db, RepoId repo, const Remark& added) {
  if (db.any("SELECT 1 FROM repos WHERE id = ? AND restored_at > ?", {repo, added.written_at})) return std::nullopt;
  if (db.any("SELECT 1 FROM remarks WHERE repo = ? AND is_review = ? AND forge_id = ?",
             {repo, added.is_review, added.forge_id})) {
    return std::nullopt;
  }
  return db.insert(
      "INSERT INTO remarks (repo, is_review, forge_id, number, author, body, url, reviewed_commit, "
      "written_at, edited) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      {repo, added.is_review, added.forge_id, added.number, added.author, added.body, added.url, added.reviewed_commit,
       added.written_at, added.edited});
}

Remark remark(Db& db, std::int64_t id) {
  return db
      .first<Remark>(
          "SELECT is_review, forge_id, number, author, body, url, reviewed_commit, written_at, edited "
          "FROM remarks WHERE id = ?",
          {id})
      .value();
}

void add_outsider_reply(Db& db, std::string_view login, Instant now) {
  db.run("INSERT INTO outsider_replies (login, time) VALUES (?, ?)", {login, now});
}

int outsider_replies_since(Db& db, std::string_view login, Instant since) {
  return *db.first<int>("SELECT count(*) FROM outsider_replies WHERE login = ? AND time > ?", {login, since});
}

}  // namespace mergebot::store
