#pragma once

#include "engine/repo/run.hpp"

namespace mergebot::engine {

struct FreezePorts {
  const Repo& repo;
  forge::Members& members;
  forge::Issues& issues;
};

}  // namespace mergebot::engine
