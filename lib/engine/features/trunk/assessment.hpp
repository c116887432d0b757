#pragma once

#include <vector>

#include "core/trunk/breakage.hpp"
#include "engine/features/trunk/ports.hpp"
#include "engine/features/trunk/tasks.hpp"

/// Acts on a red default branch.
namespace mergebot::engine {

Step assess_trunk(const TrunkPorts& ports, const AssessTrunk& task, Run& run);

/// Those of `all` that make the branch red now.
[[nodiscard]] std::vector<Breakage> counting_breakages(store::Db& db, store::RepoId repo, std::vector<Breakage> all,
                                                       const Settings& settings, Instant now);

}  // namespace mergebot::engine
