#pragma once

#include <vector>

#include "core/checks/checks.hpp"
#include "engine/facts/ports.hpp"

/// Keeps the local picture of the issues that mark a job unstable.
namespace mergebot::engine {

using UnstableJobs = std::map<int, std::optional<std::string>>;  // by issue

[[nodiscard]] std::optional<std::string> job_marked_by(const FactPorts& ports, const Issue& issue);
[[nodiscard]] std::optional<std::string> job_marked_by(const FactPorts& ports, int issue);
void save_unstable_jobs(const Transaction& tx, const UnstableJobs& jobs);

/// Reads afresh the issues that would excuse one of these checks.
void confirm_unstable_issues(const FactPorts& ports, const std::vector<Check>& checks);

}  // namespace mergebot::engine
