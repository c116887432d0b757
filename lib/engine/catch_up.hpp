#pragma once

#include "engine/transaction.hpp"

namespace mergebot::engine {

/// Finds what webhooks missed in one repository, and schedules itself again. While nothing changes, its requests stay
/// the same, so GitHub answers "not modified" and charges nothing.
extern const TaskKind catch_up_task;

}  // namespace mergebot::engine
