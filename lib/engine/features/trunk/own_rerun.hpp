#pragma once

#include "core/trunk/breakage.hpp"
#include "engine/features/trunk/ports.hpp"
#include "engine/features/trunk/tasks.hpp"

/// The re-run that must fail too before the bot reverts anything.
namespace mergebot::engine {

Step rerun_on_trunk(const TrunkPorts& ports, const RerunOnTrunk& task, Run& run);

/// Has the failed jobs of the breakage's workflow run tried again, once. Does nothing while that run is unfinished.
void want_own_rerun(const Transaction& tx, const Breakage& breakage);

}  // namespace mergebot::engine
