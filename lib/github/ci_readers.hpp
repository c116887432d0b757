#pragma once

#include <string>
#include <string_view>

#include "core/model/ci.hpp"
#include "github/dialect.hpp"

/// Runs and checks as our own, whether REST or a webhook brought them. All throw json::Malformed.
namespace mergebot::github {

constexpr std::string_view actions_app = "github-actions";

/// Of a run, a check or a suite. A conclusion that we do not know is a failure, so that it lands nothing.
[[nodiscard]] Outcome read_outcome(json::Value run);

/// With `run-name:`, GitHub gives that text as the run's name. Then `workflow_name` stands in, or else the path.
[[nodiscard]] WorkflowRun read_workflow_run(json::Value run, const std::string& workflow_name);
[[nodiscard]] bool hides_its_workflows_name(json::Value run);

[[nodiscard]] CheckRun read_check_run(json::Value check);

/// From a job's address, which ends in "/actions/runs/RUN/job/JOB". 0 if it is no job's.
[[nodiscard]] std::int64_t run_in_address(std::string_view url);

}  // namespace mergebot::github
