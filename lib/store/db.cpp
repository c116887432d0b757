#include "store/db.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <sqlite3.h>

#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/overloaded.hpp"

namespace mergebot::store {
namespace {

constexpr int busy_timeout_ms = 5000;

std::string dump_column(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// This has an effect only before the first connection is opened.
const std::filesystem::path& with_sqlite_configured(const std::filesystem::path& file) {
  // Counting allocations takes a lock that all connections share.
  [[maybe_unused]] static const int uncounted = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  // Otherwise each scratch table of a query, which mostly needs one page, begins by setting up twenty.
  [[maybe_unused]] static const int by_the_page = sqlite3_config(SQLITE_CONFIG_PAGECACHE, nullptr, 0, 0);
  return file;
}

/// Call from a handler of `error`.
[[noreturn]] void rethrow_classified(const SQLite::Exception& error) {
  switch (error.getErrorCode() & 0xFF) {
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
    case SQLITE_NOMEM:
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
    case SQLITE_FULL: throw TransientError(std::string("the database failed: ") + error.what());
    default: throw;
  }
}

}  // namespace

std::string encode(const Strings& strings) { return dump_column(strings); }
std::string encode(const Fields& fields) { return dump_column(fields); }

std::int64_t Row::integer() { return statement_.getColumn(column_++).getInt64(); }
std::string Row::text() { return statement_.getColumn(column_++).getString(); }
Strings Row::strings() { return nlohmann::json::parse(text()).get<Strings>(); }
Fields Row::fields() { return nlohmann::json::parse(text()).get<Fields>(); }

struct Db::Connection {
  /// Statements begin alike, and their lengths tell them apart sooner.
  struct ShorterFirst {
    using is_transparent = void;
    bool operator()(std::string_view a, std::string_view b) const {
      return a.size() == b.size() ? a < b : a.size() < b.size();
    }
  };

  explicit Connection(const std::filesystem::path& file)
      : database(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE | SQLite::OPEN_NOMUTEX, busy_timeout_ms) {}

  SQLite::Statement& prepared(std::string_view sql) {
    auto found = statements.find(sql);
    if (found == statements.end()) found = statements.try_emplace(std::string(sql), database, std::string(sql)).first;
    return found->second;
  }

  std::function<void(std::string_view)> watcher;
  SQLite::Database database;
  std::map<std::string, SQLite::Statement, ShorterFirst> statements;
};

Db::Db(const std::filesystem::path& file) try
    : connection_(std::make_unique<Connection>(with_sqlite_configured(file))) {
} catch (const SQLite::Exception& error) {
  rethrow_classified(error);
}

Db::~Db() = default;

void Db::run_script(const std::string& sql) {
  try {
    connection_->database.exec(sql);
  } catch (const SQLite::Exception& error) {
    rethrow_classified(error);
  }
}

void Db::define(const char* name, std::string (*function)(const std::string&)) {
  const auto call = [](sqlite3_context* context, int /*count*/, sqlite3_value** values) {
    const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(values[0]));
    const auto result = reinterpret_cast<decltype(function)>(sqlite3_user_data(context))(text == nullptr ? "" : text);
    sqlite3_result_text64(context, result.data(), result.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
  };
  connection_->database.createFunction(name, 1, true, reinterpret_cast<void*>(function), call);
}

void Db::watch(std::function<void(std::string_view table)> watcher) {
  connection_->watcher = std::move(watcher);
  const auto tell = [](void* connection, int /*change*/, const char* /*schema*/, const char* table,
                       sqlite3_int64 /*row*/) { static_cast<Connection*>(connection)->watcher(table); };
  sqlite3_update_hook(connection_->database.getHandle(), tell, connection_.get());
}

void Db::each(std::string_view sql, Params params, const std::function<bool(Row&)>& visit) {
  try {
    auto& statement = connection_->prepared(sql);
    const auto reset = [](SQLite::Statement* used) { used->tryReset(); };
    const std::unique_ptr<SQLite::Statement, decltype(reset)> reset_afterwards(&statement, reset);
    int index = 0;
    for (const auto& param : params) {
      std::visit(Overloaded{[&](std::int64_t number) { statement.bind(++index, number); },
                            [&](std::string_view text) { statement.bind(++index, std::string(text)); }},
                 param.value);
    }
    while (statement.executeStep()) {
      Row row(statement);
      if (!visit(row)) break;
    }
  } catch (const SQLite::Exception& error) {
    rethrow_classified(error);
  }
}

int Db::run(std::string_view sql, Params params) {
  each(sql, params, [](Row&) { return true; });
  return connection_->database.getChanges();
}

std::int64_t Db::insert(std::string_view sql, Params params) {
  run(sql, params);
  return connection_->database.getLastInsertRowid();
}

bool Db::in_transaction() const { return sqlite3_get_autocommit(connection_->database.getHandle()) == 0; }

}  // namespace mergebot::store
