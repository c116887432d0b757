#include "store/label_givers.hpp"

namespace mergebot::store {

void note_label_command(Db& db, RepoId repo, const Remark& remark, std::string_view label, Instant now) {
  db.run("DELETE FROM label_givers WHERE repo = ? AND time < ?", {repo, now - std::chrono::days(365)});
  db.run(
      "REPLACE INTO label_givers (repo, number, label, login, time, written_at, reviewed_commit) "
      "VALUES (?, ?, ?, ?, ?, ?, ?)",
      {repo, remark.number, label, remark.author, now, remark.written_at, remark.reviewed_commit});
}

std::optional<Remark> label_command(Db& db, RepoId repo, int number, std::string_view label, Instant since) {
  struct Asked {
    std::string login;
    Sha reviewed_commit;
    Instant written_at;
  };
  const auto asked = db.first<Asked>(
      "SELECT login, reviewed_commit, written_at FROM label_givers "
      "WHERE repo = ? AND number = ? AND label = ? AND time >= ?",
      {repo, number, label, since});
  if (!asked) return std::nullopt;
  return Remark{.number = number,
                .author = asked->login,
                .reviewed_commit = asked->reviewed_commit,
                .written_at = asked->written_at};
}

bool take_backport(Db& db, RepoId repo, const Sha& landed_commit, std::string_view branch, Instant labelled_at) {
  return db.run("INSERT OR IGNORE INTO backports (repo, landed_commit, branch, labelled_at) VALUES (?, ?, ?, ?)",
                {repo, landed_commit, branch, labelled_at}) > 0;
}

}  // namespace mergebot::store
