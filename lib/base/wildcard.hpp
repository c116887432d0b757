#pragma once

#include <string_view>

#include "base/text.hpp"

namespace mergebot {

/// For names of labels, branches and artifacts: `*` is any text, `/` included, and the whole name must match.
[[nodiscard]] bool matches_wildcard(std::string_view pattern, std::string_view name);
[[nodiscard]] bool matches_any(const Strings& patterns, std::string_view name);
[[nodiscard]] bool matches_any_ignoring_case(const Strings& patterns, std::string_view name);

}  // namespace mergebot
