#pragma once

#include <vector>

#include "core/trunk/breakage.hpp"
#include "engine/context.hpp"

/// Acts on a red default branch.
namespace mergebot::engine {

/// Finds the PRs behind the breakages, suggests or asks for reverts, and has the tracking issue updated.
extern const TaskKind assess_trunk_task;

/// Those of `all` that make the branch red now.
[[nodiscard]] std::vector<Breakage> counting_breakages(store::Db& db, store::RepoId repo, std::vector<Breakage> all,
                                                       const Settings& settings, Instant now);

}  // namespace mergebot::engine
