#pragma once

#include "engine/features/diagnosis/ports.hpp"
#include "engine/repo/run.hpp"

/// Says when a quarantined test has been passing for the whole of `ci.flaky_window`.
namespace mergebot::engine {

[[nodiscard]] Duties<DiagnosisPorts> quarantine_watch_duties();

void watch_quarantines_later(const Transaction& tx, const CaughtUp& round);

}  // namespace mergebot::engine
