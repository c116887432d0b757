#pragma once

#include <filesystem>

#include "store/db.hpp"

namespace mergebot::store {

/// Copies a database, which may be in use, as it is at one moment. The copy is checked and on disk before it gets its
/// name, and only its owner can read it. Throws InputError if that cannot be done or `copy` exists.
/// `files`, by name, travel in it.
void back_up(const std::filesystem::path& database, const std::filesystem::path& copy, const Fields& files = {});

/// The files in a backup. Throws InputError if it is none, is damaged or is from a newer release.
[[nodiscard]] Fields files_in_backup(const std::filesystem::path& backup);

/// True once for a database that back_up() wrote, whose files it erases.
[[nodiscard]] bool take_backup_mark(Db& db);

}  // namespace mergebot::store
