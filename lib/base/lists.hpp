#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mergebot {

using Strings = std::vector<std::string>;

/// What `make`, a function or a member, gives for each item, in order.
template <typename Items, typename Make>
[[nodiscard]] auto mapped(const Items& items, Make make) {
  std::vector<std::decay_t<decltype(std::invoke(make, *items.begin()))>> made;
  made.reserve(items.size());
  for (const auto& item : items) made.push_back(std::invoke(make, item));
  return made;
}

template <typename Map>
[[nodiscard]] auto keys_in(const Map& map) {
  return mapped(map, &Map::value_type::first);
}

/// `names` are in the order of the enumerators.
template <typename Enum, typename Names>
[[nodiscard]] std::optional<Enum> enum_named(const Names& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

}  // namespace mergebot
