#include "core/commands/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "core/commands/addressed_lines.hpp"
#include "core/commands/arguments.hpp"
#include "core/commands/grammar.hpp"
#include "core/commands/suggestion.hpp"
#include "core/commands/words.hpp"

namespace mergebot {
namespace command_syntax {
namespace {

constexpr std::size_t max_line_bytes = 10'000;
constexpr std::size_t most_causes = 5;

ParseError refuse_line(std::string_view line, Strings causes) {
  const auto guess = guess_meaning(line);
  causes.resize(std::min(causes.size(), most_causes));
  return {join(causes, "; "), guess.command == nullptr ? general_usage() : usage_of(*guess.command), guess.line};
}

Command parse_line(std::string_view line) {
  if (line.size() > max_line_bytes) {
    return ParseError{fmt::format("the line is longer than {} bytes", max_line_bytes), general_usage()};
  }
  const auto split = split_words(line);
  if (!split.error.empty()) return refuse_line(line, {split.error});
  if (split.words.empty()) return refuse_line(line, {"a command is missing"});

  const auto& name = split.words.front().text;
  const auto* help = find_command("help");
  const auto* command = find_option(*help, name) == nullptr ? find_command(name) : help;
  if (command == nullptr) return refuse_line(line, {cited(name) + " is not a command"});

  const auto reading = read_arguments(*command, std::span(split.words).subspan(1));
  if (reading.wants_help) return HelpCommand{std::string(command->name)};
  if (!reading.errors.empty()) return refuse_line(line, reading.errors);
  return command->build(reading.arguments);
}

}  // namespace
}  // namespace command_syntax

std::vector<CommandLine> parse_comment(std::string_view comment, const Strings& handles) {
  using command_syntax::general_usage;
  using command_syntax::max_comment_bytes;
  const auto lines = command_syntax::addressed_lines(comment.substr(0, max_comment_bytes), handles);
  if (!lines.empty() && comment.size() > max_comment_bytes) {
    return {{lines.front(),
             ParseError{fmt::format("the comment is longer than {} bytes", max_comment_bytes), general_usage()}}};
  }
  std::vector<CommandLine> commands;
  for (const auto& line : lines) {
    if (commands.size() == max_command_lines) {
      const auto cause = fmt::format("a comment can hold {} commands, and this one has {}; spread them over several",
                                     max_command_lines, lines.size());
      commands.push_back({line, ParseError{cause, general_usage()}});
      break;
    }
    commands.push_back({line, parse_command(line)});
  }
  return commands;
}

Command parse_command(std::string_view text) { return command_syntax::parse_line(valid_utf8(text)); }

std::string_view name_of(const Command& command) {
  if (std::holds_alternative<ParseError>(command)) return "error";
  return command_syntax::command_specs().at(command.index()).name;
}

}  // namespace mergebot
