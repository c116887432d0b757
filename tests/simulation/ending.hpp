#pragma once

#include "simulation/books.hpp"
#include "simulation/journal.hpp"
#include "store/db.hpp"

namespace mergebot::simulation {

/// What must hold once the faults have stopped and everything has come to rest.
void check_ending(Hub& hub, const Books& books, store::Db& db, Journal& journal);

}  // namespace mergebot::simulation
