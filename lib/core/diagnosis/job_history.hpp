#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "core/checks/checks.hpp"
#include "core/diagnosis/job_failures.hpp"

/// How a job has fared on a branch.
namespace mergebot {

/// One attempt of one job on one commit.
struct TrunkResult {
  Sha commit;
  std::int64_t position = 0;
  Check check;
  bool latest = true;                   // no later attempt has replaced it
  std::optional<JobFailures> failures;  // nothing until its log has been read
  bool decisive = false;                // the job's last attempt here that passed or was red
};

/// The oldest commit first, and on each commit the oldest attempt first.
using JobHistory = std::vector<TrunkResult>;

/// Positions on the branch.
struct TrunkReverts {
  std::set<std::int64_t> reverted;  // the commits that the bot knows to have been reverted
  std::set<std::int64_t> reverts;   // the commits that read as reverts
};

/// It ran and found fault. A job that was cancelled or skipped says nothing about its commit.
[[nodiscard]] inline bool is_red(Outcome outcome) {
  return outcome == Outcome::failure || outcome == Outcome::timed_out || outcome == Outcome::startup_failure;
}

}  // namespace mergebot
