#pragma once

#include "engine/transaction.hpp"

namespace mergebot::engine {

/// Runs the gate on fresh facts in the target branch's lane and, if it passes, lands the PR and those below it.
extern const TaskKind land_task;

}  // namespace mergebot::engine
