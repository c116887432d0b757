#pragma once

#include "store/db.hpp"

namespace mergebot::store {

void note_cancel(Db& db, RepoId repo, int pull, Instant written_at);
[[nodiscard]] bool has_cancel_after(Db& db, RepoId repo, int pull, Instant time);

/// Whether something that may be a `cancel` of this PR has been received and has not run yet.
[[nodiscard]] bool cancel_may_be_waiting(Db& db, RepoId repo, int pull);

}  // namespace mergebot::store
