#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "store/rows.hpp"

namespace mergebot::store {

/// Our own number for a repository.
using RepoId = std::int64_t;

/// A value for a `?` in a statement.
struct Param {
  Param(std::integral auto number) : value(static_cast<std::int64_t>(number)) {}
  Param(Instant time) : value(time.time_since_epoch().count()) {}
  Param(std::string_view text) : value(text) {}
  Param(const std::string& text) : value(std::string_view(text)) {}
  Param(const char* text) : value(std::string_view(text)) {}

  std::variant<std::int64_t, std::string_view> value;
};
using Params = std::initializer_list<Param>;

/// One connection, for one thread at a time. Statements are prepared once. A busy or full disk throws TransientError.
class Db {
 public:
  explicit Db(const std::filesystem::path& file);
  ~Db();

  void run_script(const std::string& sql);
  /// Lets SQL call `function` under that name.
  void define(const char* name, std::string (*function)(const std::string&));
  /// `watcher` is told of each row that this connection changes in a table with row ids.
  void watch(std::function<void(std::string_view table)> watcher);
  /// Returns the number of rows changed.
  int run(std::string_view sql, Params params = {});
  /// Returns the new row's id.
  std::int64_t insert(std::string_view sql, Params params);
  /// Stops early when `visit` returns false.
  void each(std::string_view sql, Params params, const std::function<bool(Row&)>& visit);
  [[nodiscard]] bool in_transaction() const;

  template <typename Read>
  [[nodiscard]] auto all(std::string_view sql, Params params, Read read) {
    std::vector<std::invoke_result_t<Read, Row&>> values;
    each(sql, params, [&](Row& row) {
      values.push_back(std::invoke(read, row));
      return true;
    });
    return values;
  }

  template <typename Read>
  [[nodiscard]] auto first(std::string_view sql, Params params, Read read) {
    std::optional<std::invoke_result_t<Read, Row&>> value;
    each(sql, params, [&](Row& row) {
      value = std::invoke(read, row);
      return false;
    });
    return value;
  }

  template <typename Value>
  [[nodiscard]] std::vector<Value> all(std::string_view sql, Params params) {
    return all(sql, params, read_as<Value>);
  }

  template <typename Value>
  [[nodiscard]] std::optional<Value> first(std::string_view sql, Params params) {
    return first(sql, params, read_as<Value>);
  }

  [[nodiscard]] bool any(std::string_view sql, Params params) { return first<bool>(sql, params).has_value(); }

 private:
  struct Connection;
  std::unique_ptr<Connection> connection_;
};

}  // namespace mergebot::store
