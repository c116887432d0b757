#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/checks/checks.hpp"
#include "core/diagnosis/job_history.hpp"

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

/// Leaves out the runs that were made for a pull request or another branch, with their jobs.
[[nodiscard]] CiReport own_runs(CiReport report, std::string_view branch);

/// The checks of `report` that count, and the finished attempts that they replaced.
[[nodiscard]] std::vector<TrunkResult> attempts_in(const CiReport& report, std::string_view own_login);

/// The files of the workflows in which every check that counts has passed, sorted.
[[nodiscard]] Strings green_workflows(const std::vector<TrunkResult>& of_commit);

/// The red attempts on one commit whose logs are to be read next: of at most 20 jobs that `required` selects and 20
/// others, and of at most 5 attempts each.
[[nodiscard]] std::vector<Check> logs_to_read(const std::vector<TrunkResult>& of_commit, const Strings& required);

/// Only ever a reason to hold back, because anybody can write such a message.
[[nodiscard]] bool reads_as_revert(std::string_view commit_message);

}  // namespace mergebot
