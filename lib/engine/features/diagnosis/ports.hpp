#pragma once

#include "engine/facts/ports.hpp"
#include "engine/repo/run.hpp"

namespace mergebot::engine {

struct DiagnosisPorts {
  const Repo& repo;
  forge::Pulls& pulls;
  forge::Issues& issues;
  forge::CiResults& ci;
  forge::CiLogs& logs;
  forge::CiControl& control;
  git::Mirror& mirror;
  const FactPorts& facts;
};

}  // namespace mergebot::engine
