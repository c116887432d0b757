#pragma once

#include "engine/repo/run.hpp"

/// Tells an issue that looks like a freeze, and is none, what it lacks.
namespace mergebot::engine {

struct FreezePorts {
  const Repo& repo;
  forge::Members& members;
  forge::Issues& issues;
};

[[nodiscard]] Duties<FreezePorts> freeze_duties();
void tell_freezes(const Transaction& tx, const Heard& news);

}  // namespace mergebot::engine
