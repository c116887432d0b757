#pragma once

#include <string_view>

#include "server/web/render.hpp"

namespace mergebot::server::web {

/// The lines that differ, with three around them, for partials/diff. Empty if none do.
[[nodiscard]] List describe_diff(std::string_view before, std::string_view after);

}  // namespace mergebot::server::web
