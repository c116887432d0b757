#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/commands/grammar.hpp"
#include "core/commands/words.hpp"

namespace mergebot::command_syntax {

/// A word that belongs to no option, of a command that takes no operands.
struct StrayWord {
  std::string text;
  const OptionSpec* after = nullptr;  // the last option before it
};

struct Reading {
  Arguments arguments;
  std::vector<StrayWord> strays;
  Strings errors;
  bool wants_help = false;
  bool has_unknown_option = false;
};

/// Reads the words after a command's name as Python's argparse does, but goes on after an error.
[[nodiscard]] Reading read_arguments(const CommandSpec& command, std::span<const Word> words);

/// By a whole spelling, or by a prefix of a long one.
[[nodiscard]] const OptionSpec* find_option(const CommandSpec& command, std::string_view spelling);

/// A user's word as an error message shows it.
[[nodiscard]] std::string cited(std::string_view word);

}  // namespace mergebot::command_syntax
