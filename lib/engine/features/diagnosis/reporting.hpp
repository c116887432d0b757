#pragma once

#include "engine/features/diagnosis/ports.hpp"

/// Keeps each open PR's CI comment and check up to date.
namespace mergebot::engine {

/// Makes no request for a PR that has nothing to report, until its runs have finished.
struct ReportCi {
  static constexpr Kind kind{.name = "report_ci", .lane = {"ci_report"}, .urgency = forge::Urgency::cosmetic};
  int number = 0;
};

/// For `drci`: reads afresh, and writes the comment at once, whatever there is to say.
struct RefreshCiReport {
  static constexpr Kind kind{.name = "refresh_ci_report", .lane = ReportCi::kind.lane};
  int number = 0;
};

[[nodiscard]] Duties<DiagnosisPorts> reporting_duties();

void schedule_ci_report(const Transaction& tx, int pull);
/// For news that bears on every PR.
void schedule_ci_reports(const Transaction& tx);

}  // namespace mergebot::engine
