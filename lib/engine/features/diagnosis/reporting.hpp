#pragma once

#include "engine/features/diagnosis/ports.hpp"
#include "engine/features/diagnosis/report_task.hpp"

/// Keeps each open PR's CI comment and check up to date.
namespace mergebot::engine {

/// For `drci`: reads afresh, and writes the comment at once, whatever there is to say.
struct RefreshCiReport {
  static constexpr Kind kind{.name = "refresh_ci_report", .lane = ReportCi::kind.lane};
  int number = 0;
};

[[nodiscard]] Duties<DiagnosisPorts> reporting_duties();

/// For news that bears on every PR.
void schedule_ci_reports(const Transaction& tx);

}  // namespace mergebot::engine
