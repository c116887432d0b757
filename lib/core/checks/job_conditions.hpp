#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/checks/workflow_file.hpp"

namespace mergebot {

/// What started a workflow for a PR.
struct PullTrigger {
  std::string event;        // "pull_request", or "push" for one that runs on the PR's branch
  std::string head_branch;  // for a push
  std::string action;       // such as "labeled"; empty if it is not known
};

/// What the `if:` comes to whatever the PR is. Nothing if it cannot be read, or turns on something else.
[[nodiscard]] std::optional<bool> truth_of(std::string_view condition, const PullTrigger& trigger);

/// True only if the `if:` is false whatever the PR is. What cannot be read or known may be true.
[[nodiscard]] bool is_never_true(std::string_view condition, const PullTrigger& trigger);

/// Whether the job's own `if:`, or that of a job that it needs or that calls it, keeps it from all such runs.
[[nodiscard]] bool never_runs(const WorkflowFiles& files, const std::string& path, std::string_view job_name,
                              const PullTrigger& trigger);

}  // namespace mergebot
