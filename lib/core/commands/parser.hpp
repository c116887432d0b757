#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/commands/command.hpp"

namespace mergebot {

constexpr std::size_t max_command_lines = 10;

struct CommandLine {
  std::string text;  // what follows the handle
  Command command;
};

/// Every line of `comment` that is addressed to one of `handles` (given without "@"), in order.
/// Past `max_command_lines` there is one more entry, a ParseError.
[[nodiscard]] std::vector<CommandLine> parse_comment(std::string_view comment, const Strings& handles);

/// Parses what follows the handle.
[[nodiscard]] Command parse_command(std::string_view text);

/// As typed: "merge", "cherry-pick"; "error" for a ParseError.
[[nodiscard]] std::string_view name_of(const Command& command);

}  // namespace mergebot
