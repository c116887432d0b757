#pragma once

#include "engine/features/queue/ports.hpp"
#include "engine/features/queue/tasks.hpp"

namespace mergebot::engine {

Step take_queue_turn(const QueuePorts& ports, const TakeQueueTurn& task, Run& run);
Step give_up_turn(const QueuePorts& ports, const TakeQueueTurn& task, Run& run, const std::string& error);

}  // namespace mergebot::engine
