#pragma once

#include <functional>
#include <vector>

#include "core/queue/planner.hpp"

namespace mergebot::bench {

constexpr int simulated_days = 28;

struct Workload {
  double pulls_a_day = 0;
  double bad_share = 0;
  double flaky_share = 0.02;
};

using Strategy = std::function<queue::Plan(const queue::Line&, const QueueSettings&)>;

struct Figures {
  double landed_a_day = 0;  // while PRs were arriving
  double median_wait = 0;   // in hours, from joining the queue to landing
  double p95_wait = 0;
  double runs_a_pull = 0;  // cancelled ones and re-runs included
};

/// Pools several seeds. Each gives every strategy the same arrivals and the same bad PRs.
[[nodiscard]] Figures simulate(const Workload& workload, const QueueSettings& settings, const Strategy& strategy);

}  // namespace mergebot::bench
