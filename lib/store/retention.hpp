#pragma once

#include "store/db.hpp"

namespace mergebot::store {

void prune_deliveries(Db& db, Instant before);
/// Comments that no task still needs, and what is known of PRs that have been closed since then.
void prune_remarks(Db& db, RepoId repo, Instant before);

}  // namespace mergebot::store
