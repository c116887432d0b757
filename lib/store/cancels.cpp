#include "store/cancels.hpp"

namespace mergebot::store {

void note_cancel(Db& db, RepoId repo, int pull, Spoken spoken) {
  if (has_cancel_after(db, repo, pull, spoken)) return;
  db.run("REPLACE INTO cancels (repo, pull, written_at, task) VALUES (?, ?, ?, ?)",
         {repo, pull, spoken.time, spoken.task});
}

bool has_cancel_after(Db& db, RepoId repo, int pull, Spoken spoken) {
  return db.any("SELECT 1 FROM cancels WHERE repo = ? AND pull = ? AND (written_at, task) > (?, ?)",
                {repo, pull, spoken.time, spoken.task});
}

}  // namespace mergebot::store
