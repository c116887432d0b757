#pragma once

#include <string_view>

#include "base/text.hpp"

namespace mergebot::command_syntax {

/// GitHub allows 65,536 characters.
constexpr std::size_t max_comment_bytes = std::size_t{4} * 65'536;

/// What follows the handle on each line that starts with one, unless that line is code, quoted or hidden.
[[nodiscard]] Strings addressed_lines(std::string_view comment, const Strings& handles);

}  // namespace mergebot::command_syntax
