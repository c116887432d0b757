#include "store/store.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "core/commands/parser.hpp"
#include "store/commands.hpp"

namespace mergebot::store {
namespace {

/// "mrgb", in the file's header.
constexpr int application_id = 0x6D726762;

void transact(Db& db, std::string_view begin, const std::function<void(Db&)>& body) {
  db.run(begin);
  try {
    body(db);
    db.run("COMMIT");
  } catch (...) {
    // After some errors, such as a full disk, SQLite has rolled back already.
    if (db.in_transaction()) db.run("ROLLBACK");
    throw;
  }
}

const Strings& migration_scripts() {
  static const Strings scripts{
#include "migrations.inc"
  };
  return scripts;
}

/// How many migrations the file has had.
std::size_t checked_format(Db& db) {
  const auto format = static_cast<std::size_t>(*db.first<std::int64_t>("PRAGMA user_version", {}));
  const bool ours = db.first<int>("PRAGMA application_id", {}) == application_id;
  if (!ours && (format != 0 || db.any("SELECT 1 FROM sqlite_schema", {}))) {
    throw InputError("it belongs to another program");
  }
  if (format > migration_scripts().size()) {
    throw InputError(fmt::format("it is from a newer release (format {}; this one reads up to {}). Upgrade mergebot",
                                 format, migration_scripts().size()));
  }
  return format;
}

void migrate(Db& db) {
  db.define("parsed_command", [](const std::string& line) { return encode_command(parse_command(line)); });
  for (auto done = checked_format(db); done < migration_scripts().size(); ++done) {
    db.run_script(migration_scripts()[done]);
    db.run_script(fmt::format("PRAGMA user_version = {}; PRAGMA application_id = {}", done + 1, application_id));
  }
}

}  // namespace

std::size_t pending_migrations(Db& db) {
  const std::size_t done = checked_format(db);
  return migration_scripts().size() - done;
}

Store::Store(std::filesystem::path file) : file_(std::move(file)) {
  try {
    writer_ = std::make_unique<Db>(file_);
    const bool current = checked_format(*writer_) == migration_scripts().size();
    writer_->run_script("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
    // A burst rewrites the same pages, and a longer log (here 32 MB) copies each of them less often.
    writer_->run_script("PRAGMA wal_autocheckpoint = 8000");
    writer_->watch([this](std::string_view table) { tasks_changed_ |= table == "tasks"; });
    if (!current) write(migrate);
  } catch (const std::runtime_error& error) {
    throw InputError(fmt::format("cannot open the database {}: {}", file_.string(), error.what()));
  }
}

void Store::on_tasks_changed(std::function<void()> listener) {
  const std::scoped_lock lock(writer_mutex_);
  listener_ = std::move(listener);
}

void Store::in_snapshot(const Body& body) {
  std::unique_ptr<Db> reader;
  if (const std::scoped_lock lock(readers_mutex_); !idle_readers_.empty()) {
    reader = std::move(idle_readers_.back());
    idle_readers_.pop_back();
  }
  if (!reader) {
    reader = std::make_unique<Db>(file_);
    // Every write empties a reader's cache, so a large one would only hold memory.
    reader->run_script("PRAGMA query_only = ON; PRAGMA cache_size = -256");
  }
  transact(*reader, "BEGIN", body);
  const std::scoped_lock lock(readers_mutex_);
  idle_readers_.push_back(std::move(reader));
}

void Store::in_transaction(const Body& body, Durability durability) {
  const std::scoped_lock lock(writer_mutex_);
  if (durability != durability_) {
    // This pragma acts when it is prepared, so it cannot be a kept statement.
    writer_->run_script(durability == Durability::on_disk ? "PRAGMA synchronous = FULL"
                                                          : "PRAGMA synchronous = NORMAL");
    durability_ = durability;
  }
  tasks_changed_ = false;
  transact(*writer_, "BEGIN IMMEDIATE", body);
  if (tasks_changed_ && listener_) listener_();
}

}  // namespace mergebot::store
