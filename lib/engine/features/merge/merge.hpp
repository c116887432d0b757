#pragma once

#include "engine/features/merge/ports.hpp"

/// Feeds the merge state machine while a merge waits, and lands it.
namespace mergebot::engine {

[[nodiscard]] Duties<MergePorts> merge_duties();

void tell_merges(const Transaction& tx, const Revised& news);
void tell_merges(const Transaction& tx, const CiChanged& news);
void tell_merges(const Transaction& tx, const JudgementWanted& wanted);
void tell_merges(const Transaction& tx, const LandingWanted& wanted);

}  // namespace mergebot::engine
