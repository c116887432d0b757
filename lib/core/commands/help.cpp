#include "core/commands/help.hpp"

#include <fmt/core.h>

#include "base/markdown.hpp"
#include "core/commands/grammar.hpp"
#include "core/commands/holders.hpp"
#include "core/commands/parser.hpp"

namespace mergebot {
namespace command_syntax {
namespace {

/// Room for the longest line with every character escaped: a suggestion that was cut could not be pasted.
constexpr std::size_t longest_shown_line = 25'000;

std::string as_typed(std::string_view handle, std::string_view line) {
  return markdown::code(fmt::format("@{} {}", handle, line), longest_shown_line);
}

std::string describe_option(const OptionSpec& option, const Permissions& permissions) {
  auto text = fmt::format("- `{}`: {}", usage_of(option, join(option.spellings, ", ")), option.summary);
  if (option.right.holders != nullptr) {
    const auto subject = option.right_for.empty() ? "Also" : fmt::format("`{}` also", option.right_for);
    text += fmt::format(" {} needs the `{}` permission: {}.", subject, option.right.key,
                        describe_holders(permissions.*option.right.holders));
  }
  return text + "\n";
}

std::string describe_command(const CommandSpec& command, const Permissions& permissions, std::string_view handle) {
  auto text = fmt::format("#### {}\n\n{} Open to {}.\n", as_typed(handle, usage_of(command)), command.summary,
                          describe_holders(permissions.*command.right.holders));
  if (!command.options.empty()) text += "\n";
  for (const auto& option : command.options) text += describe_option(option, permissions);
  return text;
}

}  // namespace
}  // namespace command_syntax

std::string help_reply(const HelpCommand& help, const Permissions& permissions, std::string_view handle) {
  using command_syntax::describe_command;
  if (const auto* command = command_syntax::find_command(help.topic)) {
    return describe_command(*command, permissions, handle);
  }
  auto text = fmt::format(
      "### Commands\n\nUsage: start a line of a new comment with one of these. A comment can hold up to {}, which run "
      "in order.\n",
      max_command_lines);
  for (const auto& command : command_syntax::command_specs())
    text += "\n" + describe_command(command, permissions, handle);
  return text;
}

std::string parse_error_reply(const ParseError& error, std::string_view handle) {
  using command_syntax::as_typed;
  auto text =
      "I could not read a command, so nothing in that comment was run.\n\n" +
      markdown::code_block(fmt::format("error: {}\nusage: @{} {}", one_line(error.message), handle, error.usage));
  if (!error.suggestion.empty()) text += fmt::format("\nDid you mean {}?\n", as_typed(handle, error.suggestion));
  return text + fmt::format("\nSend it again in a new comment, since edits are not read. {} lists the commands.\n",
                            as_typed(handle, "help"));
}

}  // namespace mergebot
