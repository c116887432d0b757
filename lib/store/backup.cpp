#include "store/backup.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

#include "base/descriptor.hpp"
#include "base/errors.hpp"

namespace mergebot::store {
namespace {

void fill_copy(const std::filesystem::path& database, const std::string& draft) {
  Db(database).run("VACUUM INTO ?", {draft});
  Db copy(draft);
  const auto verdict = copy.first("PRAGMA integrity_check", {}, &Row::text);
  if (verdict != "ok") throw InputError("the database is damaged: " + verdict.value_or(""));
  // This commit also flushes what VACUUM INTO wrote.
  copy.run_script("PRAGMA synchronous = FULL; INSERT INTO backup_mark DEFAULT VALUES");
}

void flush_directory(const std::filesystem::path& directory) {
  const Descriptor folder(open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder || fsync(folder.get()) != 0) throw std::system_error(errno, std::generic_category());
}

}  // namespace

void back_up(const std::filesystem::path& database, const std::filesystem::path& copy) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("cannot back up to {}: {}", copy.string(), cause));
  };
  if (std::error_code ignored; exists(copy, ignored)) throw refusal("it exists; name a new file");
  std::string draft = absolute(copy).string() + ".partial-XXXXXX";
  if (!Descriptor(mkstemp(draft.data()))) throw refusal(std::generic_category().message(errno));
  try {
    fill_copy(database, draft);
    std::filesystem::rename(draft, copy);
    flush_directory(absolute(copy).parent_path());
  } catch (const std::runtime_error& error) {
    std::filesystem::remove(draft);
    throw refusal(error.what());
  }
}

bool take_backup_mark(Db& db) { return db.run("DELETE FROM backup_mark") > 0; }

}  // namespace mergebot::store
