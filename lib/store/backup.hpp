#pragma once

#include <filesystem>

#include "store/db.hpp"

namespace mergebot::store {

/// Copies a database, which may be in use, as it is at one moment. The copy is checked and on disk before it gets its
/// name, and only its owner can read it. Throws InputError if that cannot be done or `copy` exists.
void back_up(const std::filesystem::path& database, const std::filesystem::path& copy);

/// True once for a database that back_up() wrote.
[[nodiscard]] bool take_backup_mark(Db& db);

}  // namespace mergebot::store
