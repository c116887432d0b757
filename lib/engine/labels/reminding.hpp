#pragma once

#include "engine/transaction.hpp"

namespace mergebot::engine {

/// Asks the author of a PR that has landed for its missing labels, once. It has the field "landed_by" unless the PR was
/// merged on the forge, where it may have gone to any branch.
extern const TaskKind label_reminder_task;

}  // namespace mergebot::engine
