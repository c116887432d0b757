#include "store/backup.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

#include "base/descriptor.hpp"
#include "base/errors.hpp"
#include "store/store.hpp"

namespace mergebot::store {
namespace {

void require_sound(Db& db) {
  const auto verdict = db.first<std::string>("PRAGMA integrity_check", {});
  if (verdict != "ok") throw InputError("the database is damaged: " + verdict.value_or(""));
}

bool has_table(Db& db, std::string_view name) { return db.any("SELECT 1 FROM sqlite_schema WHERE name = ?", {name}); }

void fill_copy(const std::filesystem::path& database, const std::string& draft, const Fields& files) {
  Db(database).run("VACUUM INTO ?", {draft});
  Db copy(draft);
  require_sound(copy);
  copy.run_script("CREATE TABLE IF NOT EXISTS backup_files (name TEXT PRIMARY KEY, content TEXT NOT NULL)");
  for (const auto& [name, content] : files) copy.run("REPLACE INTO backup_files VALUES (?, ?)", {name, content});
  // This commit also flushes what VACUUM INTO wrote.
  copy.run_script("PRAGMA synchronous = FULL; INSERT INTO backup_mark DEFAULT VALUES");
}

void flush_directory(const std::filesystem::path& directory) {
  const Descriptor folder(open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder || fsync(folder.get()) != 0) throw std::system_error(errno, std::generic_category());
}

}  // namespace

void back_up(const std::filesystem::path& database, const std::filesystem::path& copy, const Fields& files) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("cannot back up to {}: {}", copy.string(), cause));
  };
  if (std::error_code ignored; exists(copy, ignored)) throw refusal("it exists; name a new file");
  std::string draft = absolute(copy).string() + ".partial-XXXXXX";
  if (!Descriptor(mkstemp(draft.data()))) throw refusal(std::generic_category().message(errno));
  try {
    fill_copy(database, draft, files);
    std::filesystem::rename(draft, copy);
    flush_directory(absolute(copy).parent_path());
  } catch (const std::runtime_error& error) {
    std::filesystem::remove(draft);
    throw refusal(error.what());
  }
}

Fields files_in_backup(const std::filesystem::path& backup) {
  try {
    if (!is_regular_file(backup)) throw InputError("there is no such file");
    if (access(backup.c_str(), R_OK) != 0) throw InputError(std::generic_category().message(errno));
    Db db(backup);
    db.run_script("PRAGMA query_only = ON");
    static_cast<void>(pending_migrations(db));
    if (!has_table(db, "backup_mark") || !db.any("SELECT 1 FROM backup_mark", {}))
      throw InputError("`mergebot backup` did not write it");
    require_sound(db);
    if (!has_table(db, "backup_files")) return {};
    const auto files = db.all<std::pair<std::string, std::string>>("SELECT name, content FROM backup_files", {});
    return {files.begin(), files.end()};
  } catch (const std::runtime_error& error) {
    throw InputError(fmt::format("cannot restore {}: {}", backup.string(), error.what()));
  }
}

bool take_backup_mark(Db& db) {
  if (has_table(db, "backup_files"))
    db.run_script("PRAGMA secure_delete = ON; DROP TABLE backup_files; PRAGMA secure_delete = FAST");
  return db.run("DELETE FROM backup_mark") > 0;
}

}  // namespace mergebot::store
