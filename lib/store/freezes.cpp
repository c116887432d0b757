#include "store/freezes.hpp"

namespace mergebot::store {

bool note_freeze_explanation(Db& db, RepoId repo, int issue, const std::string& text) {
  return db.run("INSERT OR IGNORE INTO freeze_explanations (repo, issue, text) VALUES (?, ?, ?)", {repo, issue, text}) >
         0;
}

bool note_freezing(Db& db, RepoId repo, int issue, bool freezes) {
  return db.run(freezes ? "INSERT OR IGNORE INTO freezing_issues (repo, issue) VALUES (?, ?)"
                        : "DELETE FROM freezing_issues WHERE repo = ? AND issue = ?",
                {repo, issue}) > 0;
}

}  // namespace mergebot::store
