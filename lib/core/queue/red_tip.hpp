#pragma once

#include <optional>
#include <vector>

#include "core/checks/checks.hpp"
#include "core/diagnosis/job_failures.hpp"

/// Whether a candidate's failure is its PRs', or one that the tip has without them.
namespace mergebot::queue {

struct ReadCheck {
  Check check;
  std::optional<JobFailures> failures;  // of one that failed, once its log has been read
};

/// The stronger finding comes later.
enum class Fault {
  of_the_tip,
  untested,  // the tip has no result for a job
  pending,   // it will have
  own,
};

/// Whether the tip's check says something about a failure of that job. Any shard does.
[[nodiscard]] bool is_counterpart(const Check& on_tip, const std::string& job);

/// A job that has run for `timeout` counts as one that timed out, and says nothing of why.
[[nodiscard]] ReadCheck timed_out_if_hung(ReadCheck read, Duration timeout, Instant now);

/// The tip's if it fails every job that the candidate fails, and the candidate shows no failure that it lacks. That
/// holds a PR and lands nothing, so logs that say little are enough for it.
[[nodiscard]] Fault whose_fault(const std::vector<ReadCheck>& failures, const std::vector<ReadCheck>& on_tip);

/// Whether one of those jobs, which had failed on the tip, has since passed there.
[[nodiscard]] bool has_recovered(const Strings& jobs, const std::vector<Check>& on_tip);

}  // namespace mergebot::queue
