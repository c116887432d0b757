#pragma once

#include "engine/facts/ports.hpp"
#include "engine/landing/ports.hpp"
#include "engine/repo/run.hpp"

namespace mergebot::engine {

struct CherryPickPorts {
  const Repo& repo;
  forge::Refs& refs;
  forge::Members& members;
  forge::Pulls& pulls;
  git::Mirror& mirror;
  const FactPorts& facts;
  const LandingPorts& landing;
};

}  // namespace mergebot::engine
