#pragma once

#include <string>
#include <vector>

#include "core/model/ci.hpp"

namespace mergebot {

struct LostJob {
  std::string name;      // "workflow / job", as on the merge base; of shards, the first
  bool skipped = false;  // otherwise it is gone
};

/// The latest runs of one workflow file, both of which ran to their end.
struct ComparableRuns {
  WorkflowRun base;
  WorkflowRun head;
};

struct CiComparison {
  std::vector<WorkflowRun> not_started;  // on the head
  std::vector<ComparableRuns> comparable;
  std::vector<LostJob> lost_jobs;
};

[[nodiscard]] CiComparison compare_ci(const CiReport& base, const CiReport& head);

}  // namespace mergebot
