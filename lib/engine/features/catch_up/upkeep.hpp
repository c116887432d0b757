#pragma once

#include "engine/repo/run.hpp"

namespace mergebot::engine {

/// Comments older than this are forgotten, so the catch-up leaves them alone too.
constexpr Duration remark_retention = std::chrono::days(90);

struct PruneInbox {
  static constexpr Kind kind{.name = "prune_inbox", .lane = {"upkeep"}};
};

[[nodiscard]] Duties<Repo> upkeep_duties();

/// If the database is a backup that has not been served yet, makes sure that nothing done since is done again.
void resume_from_backup(const Records& records, store::Db& db);

}  // namespace mergebot::engine
