#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace mergebot {

/// A PR's place in the queue. A greater one goes first.
enum class Priority { low, normal, high };

/// In the order of the enumerators.
[[nodiscard]] inline const Strings& priority_names() {
  static const Strings names{"low", "normal", "high"};
  return names;
}

[[nodiscard]] inline const std::string& name_of(Priority priority) {
  return priority_names().at(static_cast<std::size_t>(priority));
}

[[nodiscard]] inline std::optional<Priority> priority_named(std::string_view name) {
  return enum_named<Priority>(priority_names(), name);
}

}  // namespace mergebot
