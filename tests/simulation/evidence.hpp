#pragma once

#include "simulation/books.hpp"
#include "simulation/journal.hpp"
#include "store/audit.hpp"

/// What an auditor and the operator's channel must have been told in the end.
namespace mergebot::simulation {

void check_outside_landings(const Books& books, const std::vector<store::AuditEntry>& log, Journal& journal);
void check_notices(const Books& books, Journal& journal);

}  // namespace mergebot::simulation
