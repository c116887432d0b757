#include "store/labels.hpp"

namespace mergebot::store {

std::optional<LabelSubject> label_subject(Db& db, RepoId repo, int number) {
  return db.first<LabelSubject>(
      "SELECT closed_at = 0, cc, settled_as FROM label_subjects WHERE repo = ? AND number = ?", {repo, number});
}

void note_label_subject(Db& db, RepoId repo, int number, bool open, Instant now) {
  if (!open) {
    db.run("DELETE FROM label_subjects WHERE closed_at > 0 AND closed_at < ?", {now - std::chrono::days(90)});
  }
  db.run(
      "INSERT INTO label_subjects (repo, number, closed_at) VALUES (?, ?, ?) ON CONFLICT DO UPDATE "
      "SET closed_at = excluded.closed_at WHERE (closed_at = 0) != (excluded.closed_at = 0)",
      {repo, number, open ? Instant{} : now});
}

void save_cc_names(Db& db, RepoId repo, int number, const Strings& names) {
  db.run("UPDATE label_subjects SET cc = ? WHERE repo = ? AND number = ?", {encode(names), repo, number});
}

void save_settled_as(Db& db, RepoId repo, int number, std::string_view digest) {
  db.run("UPDATE label_subjects SET settled_as = ? WHERE repo = ? AND number = ?", {digest, repo, number});
}

bool mark_reminded(Db& db, RepoId repo, int number) {
  return db.run("UPDATE label_subjects SET reminded = 1 WHERE repo = ? AND number = ? AND NOT reminded",
                {repo, number}) > 0;
}

void note_labels_seen(Db& db, RepoId repo, int number, const Strings& labels) {
  for (const auto& label : labels) {
    db.run("INSERT OR IGNORE INTO labels_seen (repo, number, label) VALUES (?, ?, ?)", {repo, number, label});
  }
}

Strings labels_seen(Db& db, RepoId repo, int number) {
  return db.all<std::string>("SELECT label FROM labels_seen WHERE repo = ? AND number = ?", {repo, number});
}

void note_labelling(Db& db, RepoId repo, int pull, const Sha& head, const Labelling& labelling) {
  db.run("INSERT OR IGNORE INTO labellings (repo, number, head, label, login) VALUES (?, ?, ?, ?, ?)",
         {repo, pull, head, labelling.label, labelling.login});
}

std::vector<Labelling> labellings_of(Db& db, RepoId repo, int pull, const Sha& head) {
  return db.all<Labelling>("SELECT label, login FROM labellings WHERE repo = ? AND number = ? AND head = ?",
                           {repo, pull, head});
}

TagTargets ci_tags_of(Db& db, RepoId repo, int pull) {
  const auto rows = db.all<std::pair<std::string, Sha>>(
      "SELECT name, target FROM ci_tags WHERE repo = ? AND number = ?", {repo, pull});
  return {rows.begin(), rows.end()};
}

void save_ci_tags(Db& db, RepoId repo, int pull, const TagTargets& tags) {
  db.run("DELETE FROM ci_tags WHERE repo = ? AND number = ?", {repo, pull});
  for (const auto& [name, target] : tags) {
    db.run("INSERT INTO ci_tags (repo, number, name, target) VALUES (?, ?, ?, ?)", {repo, pull, name, target});
  }
}

std::vector<int> pulls_with_ci_tags(Db& db, RepoId repo) {
  return db.all<int>("SELECT DISTINCT number FROM ci_tags WHERE repo = ? AND target != ''", {repo});
}

}  // namespace mergebot::store
