#pragma once

#include "base/side_by_side.hpp"
#include "engine/facts/situations.hpp"
#include "engine/facts/workflows.hpp"
#include "engine/repo/policy.hpp"
#include "engine/repo/repo.hpp"

namespace mergebot::engine {

struct FactPorts {
  const Repo& repo;
  forge::Refs& refs;
  forge::Members& members;
  forge::Pulls& pulls;
  forge::Issues& issues;
  forge::CiResults& ci;
  forge::CiLogs& logs;
  git::Mirror& mirror;
  Policies& policies;
  Situations& situations;
  KnownWorkflows& workflows;
  const RunJobs& run_jobs;
  forge::Urgency urgency;
};

}  // namespace mergebot::engine
