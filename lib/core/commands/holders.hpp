#pragma once

#include <string>

#include "base/text.hpp"

namespace mergebot::command_syntax {

/// The entries of a permission in words, as Markdown that mentions nobody: "the author or `acme/core`".
[[nodiscard]] std::string describe_holders(const Strings& entries);

}  // namespace mergebot::command_syntax
