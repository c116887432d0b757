#pragma once

#include <cstdint>
#include <random>

#include "core/queue/planner.hpp"

/// A queue that never runs dry, in simulated time. The unit of time is the average CI run that passes.
namespace mergebot::bench {

struct Workload {
  int lanes = 1;
  double share_in_every_lane = 0;
  double bad_share = 0.05;
  double flaky_share = 0.02;
  /// If so, a run takes from a half to one and a half units, and a failure shows at any point of it.
  bool varied_ci = true;
  int waiting = 100;
  bool hotfixes = false;  // one `high` PR joins about every ten units
};

struct Figures {
  double landed_a_run = 0;
  double median_hotfix_wait = 0;
};

/// From 0 up to 1. The standard fixes its generators but not its distributions, so this is the same everywhere.
[[nodiscard]] double uniform(std::mt19937_64& random);

[[nodiscard]] queue::LineEntry random_entry(const Workload& workload, std::mt19937_64& random);

/// Pools the seeds from `first_seed` on.
[[nodiscard]] Figures simulate(const Workload& workload, const QueueSettings& settings, std::uint64_t first_seed);

}  // namespace mergebot::bench
