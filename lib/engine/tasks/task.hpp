#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "forge/urgency.hpp"
#include "store/tasks.hpp"

/// Durable work as typed values.
namespace mergebot::engine {

/// Tasks of one repository and lane run one at a time. There is a lane of this name for each PR or issue or, with
/// `by_field`, for each value of that field.
struct Lane {
  std::string_view name;
  std::string_view by_field;
};

/// A task is a struct with `static constexpr Kind kind`, `int number` if it is about a PR or issue, and
/// `void fields(auto& each)`, which calls `each("name", member)` for its other members. All these names are stored.
struct Kind {
  std::string_view name;
  Lane lane;
  bool ordered = false;     // see store::Task
  std::string_view thread;  // likewise; a member `thread()` overrides it
  bool writes = false;      // to the forge: such a task is held while the bot only observes
  forge::Urgency urgency = forge::Urgency::normal;
};

/// The stored form of a field. Specialise it for a type of your own.
template <typename Value>
struct Codec {
  static std::string text(Value number) { return std::to_string(number); }
  static Value value(const std::string& text) { return static_cast<Value>(std::stoll(text)); }
};

template <>
struct Codec<std::string> {
  static std::string text(const std::string& value) { return value; }
  static std::string value(const std::string& text) { return text; }
};

template <>
struct Codec<Instant> {
  static std::string text(Instant time) { return std::to_string(time.time_since_epoch().count()); }
  static Instant value(const std::string& text) { return Instant(Duration(std::stoll(text))); }
};

template <typename Item>
struct Codec<std::vector<Item>> {
  static constexpr std::string_view separator = std::is_integral_v<Item> ? " " : "\n";

  static std::string text(const std::vector<Item>& items) { return join(mapped(items, Codec<Item>::text), separator); }
  static std::vector<Item> value(const std::string& text) {
    return mapped(split(text, separator), [](std::string_view part) { return Codec<Item>::value(std::string(part)); });
  }
};

/// But for its repository and its times.
template <typename Task>
[[nodiscard]] store::Task to_row(Task task) {
  constexpr Kind kind = Task::kind;
  store::Task row{.kind = std::string(kind.name), .ordered = kind.ordered, .thread = std::string(kind.thread)};
  const auto put = [&]<typename Value>(const char* name, const Value& value) {
    if (auto text = Codec<Value>::text(value); !text.empty()) row.fields[name] = std::move(text);
  };
  if constexpr (requires { task.fields(put); }) task.fields(put);
  if constexpr (requires { task.number; }) row.number = task.number;
  if constexpr (requires { task.thread(); }) row.thread = task.thread();
  const std::string field(kind.lane.by_field);
  row.lane = std::string(kind.lane.name) + ":" + (field.empty() ? std::to_string(row.number) : row.fields.at(field));
  return row;
}

/// A field that is not stored keeps its default.
template <typename Task>
[[nodiscard]] Task from_row(const store::Task& row) {
  Task task;
  if constexpr (requires { task.number; }) task.number = row.number;
  const auto take = [&]<typename Value>(const char* name, Value& value) {
    if (const auto found = row.fields.find(name); found != row.fields.end()) value = Codec<Value>::value(found->second);
  };
  if constexpr (requires { task.fields(take); }) task.fields(take);
  return task;
}

}  // namespace mergebot::engine
