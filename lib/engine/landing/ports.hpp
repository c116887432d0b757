#pragma once

#include "engine/repo/repo.hpp"

namespace mergebot::engine {

struct LandingPorts {
  const Repo& repo;
  forge::Refs& refs;
  forge::Members& members;
  forge::Pulls& pulls;
  forge::CiResults& ci;
  git::Mirror& mirror;
};

}  // namespace mergebot::engine
