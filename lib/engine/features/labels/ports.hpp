#pragma once

#include "engine/facts/ports.hpp"
#include "engine/repo/run.hpp"

namespace mergebot::engine {

struct LabelPorts {
  const Repo& repo;
  forge::Refs& refs;
  forge::Members& members;
  forge::Pulls& pulls;
  forge::Issues& issues;
  git::Mirror& mirror;
  const FactPorts& facts;
};

}  // namespace mergebot::engine
