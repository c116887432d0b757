#pragma once

#include "engine/landing/ports.hpp"
#include "engine/repo/run.hpp"

/// Feeds the merge state machine while a merge waits, and lands it.
namespace mergebot::engine {

[[nodiscard]] Duties<BranchPorts> merge_duties();

void tell_merges(const Transaction& tx, const Revised& news);
void tell_merges(const Transaction& tx, const CiChanged& news);
void tell_merges(const Transaction& tx, const JudgementWanted& wanted);
void tell_merges(const Transaction& tx, const LandingWanted& wanted);

}  // namespace mergebot::engine
