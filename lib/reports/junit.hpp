#pragma once

#include <string>
#include <string_view>

#include "core/diagnosis/job_failures.hpp"
#include "core/signal/test_results.hpp"
#include "reports/archive.hpp"

namespace mergebot::reports {

struct ReportLimits {
  ArchiveLimits archive;
  std::size_t tests = 500'000;
  std::size_t markup = 4'000'000;  // tags and attributes of one file, each of which costs the parser memory
};

/// The tests in the JUnit XML files of a zip archive. Other files, and other kinds of XML, are passed over.
/// Throws InputError if anything is damaged or past a limit, or if there is no report: half a list would mislead.
[[nodiscard]] NamedResults read_test_reports(std::string_view zip, const ReportLimits& limits = {});

/// The failures in one JUnit XML file. Throws InputError if it is none, or is damaged or past a limit.
[[nodiscard]] JobFailures failures_in_junit(std::string xml, const ReportLimits& limits = {});

}  // namespace mergebot::reports
