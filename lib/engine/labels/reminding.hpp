#pragma once

#include "core/model/pull.hpp"
#include "engine/transaction.hpp"

namespace mergebot::engine {

/// Asks the author of a PR that has landed for its missing labels, once. It has the field "landed_by" unless the PR was
/// merged on the forge, where it may have gone to any branch.
extern const TaskKind label_reminder_task;

/// Remembers whether the PR is open, and schedules the reminder if this is the first that is seen of its merge.
void note_pull_for_labels(const Transaction& tx, const Pull& pull);

}  // namespace mergebot::engine
