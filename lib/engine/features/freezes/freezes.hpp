#pragma once

#include "engine/repo/run.hpp"

/// Audits the freezes that issues make, and tells an issue that only looks like one what it lacks.
namespace mergebot::engine {

struct FreezePorts {
  const Repo& repo;
  forge::Members& members;
  forge::Issues& issues;
};

[[nodiscard]] Duties<FreezePorts> freeze_duties();
void tell_freezes(const Transaction& tx, const Heard& news);

}  // namespace mergebot::engine
