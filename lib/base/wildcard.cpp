#include "base/wildcard.hpp"

#include <algorithm>

namespace mergebot {

bool matches_wildcard(std::string_view pattern, std::string_view name) {
  const auto pieces = split(pattern, "*");
  if (pieces.size() == 1) return pattern == name;
  if (!name.starts_with(pieces.front())) return false;
  name.remove_prefix(pieces.front().size());
  for (std::size_t i = 1; i + 1 < pieces.size(); ++i) {
    const auto at = name.find(pieces[i]);
    if (at == std::string_view::npos) return false;
    name.remove_prefix(at + pieces[i].size());
  }
  return name.ends_with(pieces.back());
}

bool matches_any(const Strings& patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return matches_wildcard(pattern, name); });
}

bool matches_any_ignoring_case(const Strings& patterns, std::string_view name) {
  const auto lowered = lower(name);
  return std::ranges::any_of(patterns,
                             [&](const std::string& pattern) { return matches_wildcard(lower(pattern), lowered); });
}

}  // namespace mergebot
