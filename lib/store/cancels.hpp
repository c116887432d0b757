#pragma once

#include "store/db.hpp"

namespace mergebot::store {

/// When a command was written. Within one second, the ids of their tasks give the order.
struct Spoken {
  Instant time;
  std::int64_t task = 0;
};

void note_cancel(Db& db, RepoId repo, int pull, Spoken spoken);
[[nodiscard]] bool has_cancel_after(Db& db, RepoId repo, int pull, Spoken spoken);

}  // namespace mergebot::store
