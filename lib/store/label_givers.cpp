#include "store/label_givers.hpp"

namespace mergebot::store {

void note_label_giver(Db& db, RepoId repo, int number, std::string_view label, std::string_view login, Instant now) {
  db.run("DELETE FROM label_givers WHERE repo = ? AND time < ?", {repo, now - std::chrono::days(365)});
  db.run("REPLACE INTO label_givers (repo, number, label, login, time) VALUES (?, ?, ?, ?, ?)",
         {repo, number, label, login, now});
}

std::optional<std::string> label_giver(Db& db, RepoId repo, int number, std::string_view label, Instant since) {
  return db.first<std::string>(
      "SELECT login FROM label_givers WHERE repo = ? AND number = ? AND label = ? AND time >= ?",
      {repo, number, label, since});
}

bool take_backport(Db& db, RepoId repo, const Sha& landed_commit, std::string_view branch, Instant labelled_at) {
  return db.run("INSERT OR IGNORE INTO backports (repo, landed_commit, branch, labelled_at) VALUES (?, ?, ?, ?)",
                {repo, landed_commit, branch, labelled_at}) > 0;
}

}  // namespace mergebot::store
