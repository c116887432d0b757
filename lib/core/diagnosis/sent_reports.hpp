#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/diagnosis/job_failures.hpp"

/// Logs and JUnit files that a CI sends for one of its checks.
namespace mergebot {

struct SentReport {
  JobFailures failures;
  std::int64_t newest_attempt = 0;  // the highest id that its check had when it came; 0 if it had none
  std::string part;
  std::string sent_with;  // another part, without which this one is not all
};

/// One status or check run of that name.
struct ReportedAttempt {
  std::int64_t id = 0;
  bool finished = false;
};

/// What the reports say together of the attempt `id`. Those of an earlier or a later attempt are left out.
/// Nothing while a part is missing.
[[nodiscard]] std::optional<JobFailures> failures_reported(const std::vector<SentReport>& reports,
                                                           const std::vector<ReportedAttempt>& attempts,
                                                           std::int64_t id);

}  // namespace mergebot
