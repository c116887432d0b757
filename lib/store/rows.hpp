#pragma once

#include <boost/pfr/core.hpp>

#include <concepts>
#include <cstdint>
#include <map>

#include "core/checks/checks.hpp"
#include "core/model/settings.hpp"

namespace SQLite {
class Statement;
}

/// From columns to values, by the type of the value.
namespace mergebot::store {

using Fields = std::map<std::string, std::string>;

// For columns that Row::strings() and Row::fields() read.
[[nodiscard]] std::string encode(const Strings& strings);
[[nodiscard]] std::string encode(const Fields& fields);

/// Each call reads the next column.
class Row {
 public:
  explicit Row(SQLite::Statement& statement) : statement_(statement) {}

  std::int64_t integer();
  int number() { return static_cast<int>(integer()); }
  bool flag() { return integer() != 0; }
  Instant time() { return Instant(Duration(integer())); }
  std::string text();
  Strings strings();
  Fields fields();

 private:
  SQLite::Statement& statement_;
  int column_ = 0;
};

inline void read_into(Row& row, std::int64_t& value) { value = row.integer(); }
inline void read_into(Row& row, int& value) { value = row.number(); }
inline void read_into(Row& row, bool& value) { value = row.flag(); }
inline void read_into(Row& row, Instant& value) { value = row.time(); }
inline void read_into(Row& row, Duration& value) { value = Duration(row.integer()); }
inline void read_into(Row& row, std::string& value) { value = row.text(); }
inline void read_into(Row& row, Strings& value) { value = row.strings(); }
inline void read_into(Row& row, Fields& value) { value = row.fields(); }
inline void read_into(Row& row, Outcome& value) { value = outcome_named(row.text()).value_or(Outcome::pending); }
inline void read_into(Row& row, MergeMethod& value) {
  value = enum_named<MergeMethod>(merge_method_names, row.text()).value();
}

/// The epoch stands for none.
inline void read_into(Row& row, std::optional<Instant>& value) {
  if (value = row.time(); value == Instant{}) value.reset();
}

template <std::integral Number>
void read_into(Row& row, std::vector<Number>& numbers) {
  numbers = mapped(row.strings(), [](const std::string& text) { return static_cast<Number>(std::stoll(text)); });
}

template <typename First, typename Second>
void read_into(Row& row, std::pair<First, Second>& pair) {
  read_into(row, pair.first);
  read_into(row, pair.second);
}

/// A struct takes one column for each of its members, in their order.
template <typename Record>
  requires std::is_aggregate_v<Record>
void read_into(Row& row, Record& record) {
  boost::pfr::for_each_field(record, [&](auto& member) { read_into(row, member); });
}

template <typename Value>
[[nodiscard]] Value read_as(Row& row) {
  Value value{};
  read_into(row, value);
  return value;
}

template <std::integral Number>
[[nodiscard]] std::string encode_numbers(const std::vector<Number>& numbers) {
  return encode(mapped(numbers, [](Number number) { return std::to_string(number); }));
}

}  // namespace mergebot::store
