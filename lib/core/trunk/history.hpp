#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/diagnosis/job_failures.hpp"
#include "core/gate/checks.hpp"

/// What is remembered of the default branch.
namespace mergebot {

struct TrunkCommit {
  Sha sha;
  std::int64_t position = 0;  // one more than its first parent's
  std::string title;
  Instant seen_at;
  int pull = 0;  // 0 if it has none, or none is known
  bool asked_for_pull = false;
  bool is_revert = false;
  Outcome required = Outcome::pending;
  bool unfinished = true;  // nothing was reported yet, or something is pending
};

/// One attempt of one job on one commit.
struct TrunkResult {
  Sha commit;
  std::int64_t position = 0;
  Check check;
  bool latest = true;                   // no later attempt has replaced it
  std::optional<JobFailures> failures;  // nothing until its log has been read
};

/// The oldest commit first, and on each commit the oldest attempt first.
using JobHistory = std::vector<TrunkResult>;

/// It ran and found fault. A job that was cancelled or skipped says nothing about its commit.
[[nodiscard]] bool is_red(Outcome outcome);

/// Leaves out the runs that were made for a pull request or another branch, with their jobs.
[[nodiscard]] CiReport own_runs(CiReport report, std::string_view branch);

/// The checks of `report` that count, and the finished attempts that they replaced.
[[nodiscard]] std::vector<TrunkResult> attempts_in(const CiReport& report, std::string_view own_login);

}  // namespace mergebot
