#pragma once

#include "engine/landing/ports.hpp"
#include "engine/repo/run.hpp"

namespace mergebot::engine {

[[nodiscard]] Duties<LandingPorts> restore_duties();

/// If the database is a backup that has not been served yet, makes sure that nothing done since is done again.
void resume_from_backup(const Records& records, store::Db& db);

}  // namespace mergebot::engine
