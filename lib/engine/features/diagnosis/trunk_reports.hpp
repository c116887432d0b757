#pragma once

#include "engine/features/diagnosis/ports.hpp"

/// Reads the test reports of the default branch, for store::idle_tests().
namespace mergebot::engine {

struct CountTrunkRun {
  static constexpr Kind kind{.name = "read_trunk_reports", .lane = {"reports"}, .urgency = forge::Urgency::cosmetic};
};

[[nodiscard]] Duties<DiagnosisPorts> trunk_report_duties();

void tend_test_reports(const Transaction& tx, const CaughtUp& round);

}  // namespace mergebot::engine
