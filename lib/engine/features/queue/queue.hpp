#pragma once

#include "engine/features/queue/ports.hpp"

/// The merge queue. core/queue decides; this folder builds, pushes, watches and lands.
namespace mergebot::engine {

[[nodiscard]] Duties<QueuePorts> queue_duties();

void tell_queue(const Transaction& tx, const Heard& news);
void tell_queue(const Transaction& tx, const CiChanged& news);
void tell_queue(const Transaction& tx, const BranchSynced& news);
void tell_queue(const Transaction& tx, const CaughtUp& news);
void tell_queue(const Transaction& tx, const PolicyChanged& news);
void tell_queue(const Transaction& tx, const Revised& news);
void tell_queue(const Transaction& tx, const MergeChanged& news);

}  // namespace mergebot::engine
