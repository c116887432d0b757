#pragma once

#include "store/db.hpp"

namespace mergebot::store {

/// False if this webhook delivery has been seen before.
[[nodiscard]] bool add_delivery(Db& db, std::string_view id, Instant now);

/// Writes as much as a large delivery needs, and takes it out again.
void try_for_room(Db& db);

}  // namespace mergebot::store
