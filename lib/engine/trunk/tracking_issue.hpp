#pragma once

#include "engine/transaction.hpp"

namespace mergebot::engine {

/// Opens, edits or closes the one issue about a red default branch.
extern const TaskKind track_red_trunk_task;

}  // namespace mergebot::engine
