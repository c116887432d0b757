#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/trunk/history.hpp"

namespace mergebot {

/// Failures of one job that came and went together.
struct FailureSpan {
  Strings failures;  // empty if the job's logs name none
  std::size_t first = 0;
  std::size_t newest = 0;
  std::optional<std::size_t> last_without;  // nothing if the job may have had them ever since it went red
  std::optional<std::size_t> fixed;         // nothing if it may have had them for as long as it was red
};

/// Takes apart a job's results on a stretch of commits that are all red, the oldest first. The spans point into it.
/// A failure that came twice has only its latest span.
[[nodiscard]] std::vector<FailureSpan> failure_spans(const JobHistory& red);

/// Whether the tests of a result ran to their end and the test is not among those that failed.
[[nodiscard]] bool ran_tests_without(const TrunkResult& result, const std::string& test);

}  // namespace mergebot
