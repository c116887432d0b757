#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/diagnosis/job_failures.hpp"
#include "core/model/pull.hpp"

namespace mergebot {

/// Somebody's word that a test's failure means nothing.
struct QuarantineMark {
  std::string test;  // `*` is any text
  int issue = 0;     // 0 for the setting `ci.quarantined_tests`

  bool operator==(const QuarantineMark&) const = default;
};

/// The test that an open issue titled "DISABLED test" names. Whether its author may say so is for the caller to ask.
[[nodiscard]] std::optional<std::string> test_called_disabled(const Issue& issue);
/// The title of an issue that would quarantine the test.
[[nodiscard]] std::string disabling_title(std::string_view test);

/// Whether `name` is the test's whole name, or its last parts, with or without its parameters.
[[nodiscard]] bool names_test(std::string_view name, std::string_view test);
[[nodiscard]] const QuarantineMark* quarantine_mark_of(std::string_view test, const std::vector<QuarantineMark>& marks);

/// The marks that between them cover every failure of a job. None if they do not, or if that is not certain.
[[nodiscard]] std::vector<QuarantineMark> marks_covering(const JobFailures& failures,
                                                         const std::vector<QuarantineMark>& marks);
[[nodiscard]] inline bool wholly_quarantined(const JobFailures& failures, const std::vector<QuarantineMark>& marks) {
  return !marks_covering(failures, marks).empty();
}

/// "Fixes #12", "closes #3 and #4", or the same with an issue's address.
[[nodiscard]] std::vector<int> issues_said_fixed(std::string_view text);
/// The mark of a failed test whose issue is among `fixes`, if any. No other mark may excuse that test.
[[nodiscard]] const QuarantineMark* mark_said_fixed(const JobFailures& failures,
                                                    const std::vector<QuarantineMark>& marks,
                                                    const std::vector<int>& fixes);

}  // namespace mergebot
