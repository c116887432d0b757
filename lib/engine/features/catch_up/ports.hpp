#pragma once

#include "engine/features/catch_up/pulses.hpp"
#include "engine/landing/ports.hpp"
#include "engine/repo/policy.hpp"
#include "engine/repo/run.hpp"

namespace mergebot::engine {

struct CatchUpPorts {
  const Repo& repo;
  forge::Refs& refs;
  forge::Pulls& pulls;
  forge::Issues& issues;
  forge::CiResults& ci;
  git::Mirror& mirror;
  const LandingPorts& landing;
  Policies& policies;
  Pulses& pulses;
  Duration interval;
  /// Of the next rechecks of waiting merges, which all repositories share. Only for use in a write transaction.
  Instant& rechecks_due_at;
};

}  // namespace mergebot::engine
