#include "core/diagnosis/sent_reports.hpp"

#include <algorithm>
#include <set>

#include "core/diagnosis/identity.hpp"

namespace mergebot {
namespace {

bool is_report_of(const SentReport& report, const std::vector<ReportedAttempt>& attempts, std::int64_t id) {
  if (report.newest_attempt > id) return false;
  const auto any_since = [&](bool finished) {
    return std::ranges::any_of(attempts, [&](const ReportedAttempt& each) {
      return each.finished == finished && each.id > report.newest_attempt && each.id < id;
    });
  };
  const bool came_after_an_end = std::ranges::any_of(
      attempts, [&](const ReportedAttempt& each) { return each.finished && each.id == report.newest_attempt; });
  return !any_since(true) && !(came_after_an_end && any_since(false));
}

}  // namespace

std::optional<JobFailures> failures_reported(const std::vector<SentReport>& reports,
                                             const std::vector<ReportedAttempt>& attempts, std::int64_t id) {
  std::optional<JobFailures> all;
  Identity identity;
  std::set<std::string> parts{""};
  std::set<std::string> promised;
  for (const auto& report : reports) {
    if (!is_report_of(report, attempts, id)) continue;
    parts.insert(report.part);
    promised.insert(report.sent_with);
    const auto& part = report.failures;
    if (!all) all = JobFailures{.only_tests = true};
    if (all->line.empty() || (!identity.names_a_failure() && !part.signatures.empty())) all->line = part.line;
    const bool is_unexplained = !part.line.empty() && part.signatures.empty();
    all->incomplete = all->incomplete || part.incomplete || is_unexplained;
    all->only_tests = all->only_tests && (part.only_tests || part.signatures.empty());
    for (const auto& signature : part.signatures) identity.add(signature, Identity::Kind::description);
    for (const auto& test : part.tests) identity.add(test, Identity::Kind::test);
    for (const auto& error : part.errors) identity.add(error, Identity::Kind::error);
  }
  if (!std::ranges::includes(parts, promised)) return std::nullopt;
  if (all) {
    identity.write_to(*all);
    all->only_tests = all->only_tests && !all->incomplete && !all->tests.empty();
  }
  return all;
}

}  // namespace mergebot
