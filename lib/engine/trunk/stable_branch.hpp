#pragma once

#include "engine/context.hpp"

namespace mergebot::engine {

/// Creates or fast-forwards the stable branch at the newest green commit.
extern const TaskKind advance_stable_branch_task;

/// Does nothing unless there is a stable branch to move.
void schedule_stable_branch(const Context& context, const Transaction& tx);

}  // namespace mergebot::engine
