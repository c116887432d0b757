#pragma once

#include "engine/facts/ports.hpp"
#include "engine/landing/ports.hpp"
#include "engine/repo/run.hpp"

namespace mergebot::engine {

struct QueuePorts {
  const Repo& repo;
  forge::Refs& refs;
  forge::Issues& issues;
  forge::CiResults& ci;
  forge::CiLogs& logs;
  forge::CiControl& control;
  git::Mirror& mirror;
  const FactPorts& facts;
  const LandingPorts& landing;
  Duration reconcile_interval;
};

}  // namespace mergebot::engine
