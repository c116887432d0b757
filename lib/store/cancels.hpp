#pragma once

#include "store/db.hpp"

namespace mergebot::store {

void note_cancel(Db& db, RepoId repo, int pull, Instant written_at);
[[nodiscard]] bool has_cancel_after(Db& db, RepoId repo, int pull, Instant time);

}  // namespace mergebot::store
