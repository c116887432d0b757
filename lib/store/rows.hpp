#pragma once

#include <boost/pfr/core.hpp>

#include "core/checks/checks.hpp"
#include "core/model/settings.hpp"
#include "store/db.hpp"

/// From columns to values, by the type of the value.
namespace mergebot::store {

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
