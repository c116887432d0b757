#pragma once

#include <string_view>

#include "server/web/render.hpp"

namespace mergebot::server::web {

/// The lines that differ, with three around them, for partials/diff. Empty if none do.
[[nodiscard]] List describe_diff(std::string_view before, std::string_view after);

struct MergedText {
  std::string text;
  int conflicts = 0;  // places where both changed the same lines, each between git's markers
};

/// Both sets of changes to `base`. What both add at one place is all kept, `theirs` first.
[[nodiscard]] MergedText merge_texts(std::string_view base, std::string_view mine, std::string_view theirs);

/// The line of the first marker that merge_texts() left, or 0.
[[nodiscard]] int first_conflict_marker(std::string_view text);

}  // namespace mergebot::server::web
