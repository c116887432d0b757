#pragma once

#include <string>
#include <string_view>

#include "core/commands/grammar.hpp"

namespace mergebot::command_syntax {

struct Guess {
  const CommandSpec* command = nullptr;
  std::string line;  // empty unless a line that parses was found
};

/// What a line that does not parse probably meant. It is only ever shown, never run.
[[nodiscard]] Guess guess_meaning(std::string_view line);

}  // namespace mergebot::command_syntax
