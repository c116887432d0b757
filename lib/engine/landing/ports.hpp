#pragma once

#include "engine/facts/ports.hpp"

namespace mergebot::engine {

struct LandingPorts {
  const Repo& repo;
  forge::Refs& refs;
  forge::Members& members;
  forge::Pulls& pulls;
  forge::CiResults& ci;
  git::Mirror& mirror;
};

/// For the features that read the facts about a change, and then land it or propose it.
struct BranchPorts : FactPorts {
  const LandingPorts& landing;
};

}  // namespace mergebot::engine
