#pragma once

#include "engine/transaction.hpp"

namespace mergebot::engine {

/// Finds what webhooks missed in one repository, and schedules itself again. While nothing changes, its requests stay
/// the same, so GitHub answers "not modified" and charges nothing.
extern const TaskKind catch_up_task;
/// Has a merge rechecked, unless there is no need.
extern const TaskKind look_in_task;

}  // namespace mergebot::engine
