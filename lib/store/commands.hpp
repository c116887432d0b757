#pragma once

#include <string>

#include "core/commands/command.hpp"

/// A parsed command, as its task holds it.
namespace mergebot::store {

[[nodiscard]] std::string encode_command(const Command& command);
[[nodiscard]] Command decode_command(const std::string& text);

}  // namespace mergebot::store
