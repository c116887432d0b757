#pragma once

#include "engine/features.hpp"

namespace mergebot::engine {

/// Comments older than this are forgotten, so the catch-up leaves them alone too.
constexpr Duration remark_retention = std::chrono::days(90);

/// Prunes the inbox once a day, and ends the merges of a restored backup.
[[nodiscard]] Feature upkeep_feature();

/// If the database is a backup that has not been served yet, makes sure that nothing done since is done again.
void resume_from_backup(store::Db& db, Instant now);

}  // namespace mergebot::engine
