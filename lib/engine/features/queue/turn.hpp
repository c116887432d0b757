#pragma once

#include "engine/features/queue/ports.hpp"
#include "engine/features/queue/tasks.hpp"

namespace mergebot::engine {

Step take_queue_turn(const QueuePorts& ports, const TakeQueueTurn& task, Run& run);
Step give_up_turn(const QueuePorts& ports, const TakeQueueTurn& task, Run& run, const std::string& error);

/// True if it has moved.
bool note_queue_tip(const Transaction& tx, const std::string& branch, const Sha& tip);
/// An entry has landed, or has been blamed.
void note_queue_outcome(const Transaction& tx, const std::string& branch, bool blamed);

}  // namespace mergebot::engine
