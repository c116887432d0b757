#pragma once

#include <cstddef>

#include "store/db.hpp"

namespace mergebot::store {

/// Changes nothing. Throws InputError if it is not a database of ours, or is from a newer release.
[[nodiscard]] std::size_t pending_migrations(Db& db);

}  // namespace mergebot::store
