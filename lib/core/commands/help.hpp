#pragma once

#include <string>
#include <string_view>

#include "core/commands/command.hpp"
#include "core/model/settings.hpp"

namespace mergebot {

// Both give Markdown in which no line would itself run as a command.
[[nodiscard]] std::string help_reply(const HelpCommand& help, const Permissions& permissions, std::string_view handle);
[[nodiscard]] std::string parse_error_reply(const ParseError& error, std::string_view handle);

}  // namespace mergebot
