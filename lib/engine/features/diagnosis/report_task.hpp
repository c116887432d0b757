#pragma once

#include "engine/features/diagnosis/ports.hpp"

namespace mergebot::engine {

/// Makes no request for a PR that has nothing to report, until its runs have finished.
struct ReportCi {
  static constexpr Kind kind{.name = "report_ci", .lane = {"ci_report"}, .urgency = forge::Urgency::cosmetic};
  int number = 0;
};

/// A moment later: results come in bursts, which are best taken together.
inline void schedule_ci_report(const Transaction& tx, int pull) {
  tx.schedule(ReportCi{pull}, tx.now + std::chrono::milliseconds(200));
}

}  // namespace mergebot::engine
