#pragma once

#include "engine/transaction.hpp"

namespace mergebot::engine {

/// Brings one branch's queue to where it should be, from wherever it is. While there is nothing to do it asks the
/// forge nothing, so it can run for every check event.
extern const TaskKind queue_task;

void ask_for_turn(const Transaction& tx, const std::string& branch);

/// True if it has moved.
bool note_queue_tip(const Transaction& tx, const std::string& branch, const Sha& tip);
/// An entry has landed, or has been blamed.
void note_queue_outcome(const Transaction& tx, const std::string& branch, bool blamed);

}  // namespace mergebot::engine
