#pragma once

#include "core/diagnosis/classes.hpp"
#include "engine/transaction.hpp"

/// Runs a workflow's failed jobs again: once for each attempt, however often a task is cut short.
namespace mergebot::engine {

/// Starts the wanted re-runs whose runs are known to have finished.
extern const TaskKind rerun_task;
/// The same, but asks the forge whether they have, in case that news was lost.
extern const TaskKind rerun_after_look_task;

void want_reruns(const Transaction& tx, int pull, const Sha& head, const std::vector<Rerun>& reruns);

}  // namespace mergebot::engine
