#pragma once

#include "engine/features/diagnosis/ports.hpp"
#include "engine/repo/replies.hpp"

namespace mergebot::engine {

[[nodiscard]] Duties<DiagnosisPorts> diagnosis_duties();

Step run_drci(const DiagnosisPorts& ports, const Invocation& invocation);

void tell_diagnosis(const Transaction& tx, const Heard& news);
void tell_diagnosis(const Transaction& tx, const CiChanged& news);
void tell_diagnosis(const Transaction& tx, const BranchSynced& news);
void tell_diagnosis(const Transaction& tx, const CaughtUp& news);

}  // namespace mergebot::engine
