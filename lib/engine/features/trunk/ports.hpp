#pragma once

#include "engine/repo/run.hpp"

namespace mergebot::engine {

struct TrunkPorts {
  const Repo& repo;
  forge::Refs& refs;
  forge::Pulls& pulls;
  forge::Issues& issues;
  forge::CiResults& ci;
  forge::CiLogs& logs;
  forge::CiControl& control;
  git::Mirror& mirror;
};

}  // namespace mergebot::engine
