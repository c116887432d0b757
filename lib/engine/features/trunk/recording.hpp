#pragma once

#include "engine/features/trunk/ports.hpp"
#include "engine/features/trunk/tasks.hpp"

/// Keeps the default branch's history.
namespace mergebot::engine {

/// How far back the stable branch looks, and how much of the past a new history begins with.
constexpr int recent_trunk_commits = 100;

[[nodiscard]] Duties<TrunkPorts> recording_duties();

/// The work of RecordTrunkCommit, for another task of its lane.
void record_trunk_commit(const TrunkPorts& ports, const Sha& sha);

/// Asks the forge, and stores the answer. Gives the default branch's own runs.
CiReport read_trunk_ci(const TrunkPorts& ports, const Sha& sha);

/// Of `trunk.required`; pending if nothing is required.
[[nodiscard]] Outcome required_on_trunk(const TrunkPorts& ports, const CiReport& own);

}  // namespace mergebot::engine
