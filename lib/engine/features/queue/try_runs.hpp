#pragma once

#include <string>

#include "engine/features/queue/ports.hpp"
#include "engine/features/queue/tasks.hpp"
#include "engine/repo/replies.hpp"

/// `try`: the queue's builder for one PR, outside the line and its slots.
namespace mergebot::engine {

Step run_try(const QueuePorts& ports, const Invocation& invocation);

Step follow_try(const QueuePorts& ports, const FollowTry& task, Run& run);
Step give_up_try(const QueuePorts& ports, const FollowTry& task, Run& run, const std::string& error);

}  // namespace mergebot::engine
