#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/ci.hpp"
#include "rest/json.hpp"

/// Gitea's CI results in the one shape of a check. Nothing here does I/O.
namespace mergebot::gitea {

struct WorkflowFile {
  std::string path;
  std::string name;  // empty if it has none
};

/// Empty if the file has no name or is not YAML.
[[nodiscard]] std::string workflow_name_in(std::string_view yaml);

/// A job that is run again keeps its id, so ours is made of that id and the attempt.
struct Attempt {
  std::int64_t job = 0;
  int number = 1;
};
[[nodiscard]] Attempt attempt_with_id(std::int64_t id);

/// A commit status. Actions reports each of its jobs as one as well, which is then that job's mirror.
struct Status {
  CommitStatus status;
  std::int64_t run_number = 0;  // 0 unless it is a mirror
  std::int64_t job_index = 0;
  std::string event;

  [[nodiscard]] bool is_mirror() const { return run_number != 0; }
};

/// `site` completes a relative link.
[[nodiscard]] Status read_status(rest::json::Value status, const Sha& head, const std::string& site);

struct Run {
  WorkflowRun run;  // its path is the file's name alone until name_run()
  std::int64_t number = 0;
};
[[nodiscard]] Run read_run(rest::json::Value run);
[[nodiscard]] CheckRun read_job(rest::json::Value job);

/// False if the run's file is not among `files`.
bool name_run(WorkflowRun& run, const std::vector<WorkflowFile>& files);
/// Gitea leaves a run's attempt at 0, and does not tell when it was created. Its jobs tell both.
void complete_run(WorkflowRun& run, const std::vector<CheckRun>& jobs, Instant created_at);

/// From a pattern of a branch's protection, which names a job by its status: "pull / test (pull_request)".
[[nodiscard]] RequiredCheck required_check(std::string pattern);

/// Runs and jobs as their mirrors tell them, for a server or an account that cannot list runs. `statuses` are oldest
/// first. The ids are negative, so that the real ones supersede them.
[[nodiscard]] CiReport report_from_mirrors(const std::vector<Status>& statuses, const std::vector<WorkflowFile>& files);

}  // namespace mergebot::gitea
