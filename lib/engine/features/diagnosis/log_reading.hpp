#pragma once

#include "engine/features/diagnosis/ports.hpp"

/// Fetches, in a task of its own, what the diagnosis of a PR's head lacks.
namespace mergebot::engine {

[[nodiscard]] Duties<DiagnosisPorts> log_reading_duties();

void tell_diagnosis(const Transaction& tx, const DiagnosisWanted& wanted);

}  // namespace mergebot::engine
