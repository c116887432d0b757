#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "core/model/ci.hpp"

/// Sorts a commit's jobs into their runs and attempts. Pointers lead into the report.
namespace mergebot {

/// The jobs of one name in one attempt: nearly always one.
using Namesakes = std::vector<const CheckRun*>;

struct RunResults {
  const WorkflowRun* run = nullptr;
  std::map<std::string_view, std::vector<Namesakes>> jobs;  // each one's attempts, the latest last
  /// What the run says that its jobs do not: that it goes on, awaits approval, or failed with no failed job.
  std::optional<Outcome> beyond_jobs;

  [[nodiscard]] bool unfinished() const { return beyond_jobs == Outcome::pending; }
  /// Whether a job of that name, or any job, ran to its end or may yet.
  [[nodiscard]] bool runs(std::string_view job) const;
  [[nodiscard]] bool runs_any_job() const;
  /// The run is being tried again, and this is a failure that the new attempt has yet to replace.
  [[nodiscard]] bool is_retrying(const CheckRun& job) const;
};

struct SortedJobs {
  std::vector<RunResults> runs;        // oldest first
  std::vector<const CheckRun*> early;  // the latest of each job whose run is not in the report
};

[[nodiscard]] SortedJobs sort_jobs(const CiReport& report);

/// Neither skipped nor cancelled.
[[nodiscard]] bool really_runs(Outcome outcome);

}  // namespace mergebot
