#pragma once

#include "engine/features/trunk/ports.hpp"

namespace mergebot::engine {

[[nodiscard]] Duties<TrunkPorts> trunk_duties();

void tell_trunk(const Transaction& tx, const Heard& news);
void tell_trunk(const Transaction& tx, const CiChanged& news);
void tell_trunk(const Transaction& tx, const BranchSynced& news);
void tell_trunk(const Transaction& tx, const LandingConfirmed& news);
void tell_trunk(const Transaction& tx, const CaughtUp& news);
void tell_trunk(const Transaction& tx, const PolicyChanged& news);

}  // namespace mergebot::engine
