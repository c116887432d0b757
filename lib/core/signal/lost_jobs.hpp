#pragma once

#include <string>
#include <vector>

#include "core/checks/workflow_file.hpp"
#include "core/model/ci.hpp"

namespace mergebot {

struct LostJob {
  std::string name;      // "workflow / job", as on the merge base; of shards, the first
  bool skipped = false;  // otherwise it is gone
  std::string workflow_path;
  std::string job;  // the name without the workflow's
};

/// The latest runs of one workflow file, both of which ran to their end.
struct ComparableRuns {
  WorkflowRun base;
  WorkflowRun head;
  bool has_push_only_jobs = false;  // they ran on the merge base, and never do for a PR
};

struct CiComparison {
  std::vector<WorkflowRun> not_started;  // on the head
  std::vector<ComparableRuns> comparable;
  std::vector<LostJob> lost_jobs;
};

[[nodiscard]] CiComparison compare_ci(const CiReport& base, const CiReport& head);

/// Takes the jobs that never run for a PR off the lost ones. `files` are the merge base's, as the PR may be what keeps
/// a job from running.
void leave_out_push_only_jobs(CiComparison& comparison, const WorkflowFiles& files);

}  // namespace mergebot
