#pragma once

#include "engine/facts/ports.hpp"
#include "engine/landing/ports.hpp"
#include "engine/repo/run.hpp"

namespace mergebot::engine {

struct MergePorts {
  const Repo& repo;
  forge::CiResults& ci;
  const FactPorts& facts;
  const LandingPorts& landing;
};

}  // namespace mergebot::engine
