#pragma once

#include <vector>

#include "engine/features/queue/ports.hpp"
#include "engine/features/queue/tasks.hpp"

/// The queue's chores. None of them holds up a landing.
namespace mergebot::engine {

[[nodiscard]] Duties<QueuePorts> queue_upkeep_duties();

/// In case webhooks were lost.
void read_ci_if_quiet(const QueuePorts& ports, const Sha& commit);

/// When each thing in the report started or last changed.
[[nodiscard]] std::vector<Instant> times_of_news(const CiReport& report);

}  // namespace mergebot::engine
