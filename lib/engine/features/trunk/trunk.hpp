#pragma once

#include "core/diagnosis/job_failures.hpp"
#include "engine/features/trunk/ports.hpp"

namespace mergebot::engine {

[[nodiscard]] Duties<TrunkPorts> trunk_duties();

void tell_trunk(const Transaction& tx, const Heard& news);
void tell_trunk(const Transaction& tx, const CiChanged& news);
void tell_trunk(const Transaction& tx, const BranchSynced& news);
void tell_trunk(const Transaction& tx, const LandingConfirmed& news);
void tell_trunk(const Transaction& tx, const CaughtUp& news);
void tell_trunk(const Transaction& tx, const PolicyChanged& news);

/// For a report that a CI has sent on any commit.
void read_trunk_report(const Transaction& tx, const Sha& head, const std::string& check, const JobFailures& failures);

}  // namespace mergebot::engine
