#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/commands/command.hpp"
#include "core/model/settings.hpp"

/// The one table from which parsing, usage, help and rights are made.
namespace mergebot::command_syntax {

/// An entry of `permissions`.
struct Right {
  std::string_view key;
  Strings Permissions::*holders = nullptr;
};

enum class Takes { nothing, word, optional_word, sentence };

struct OptionSpec {
  Strings spellings;  // usage shows the first
  Takes takes = Takes::nothing;
  std::string_view placeholder;
  Strings choices;
  bool required = false;
  bool exclusive = false;      // with the command's other exclusive options
  bool fallback = false;       // a word that belongs to no option was probably meant for this one
  Strings old_spellings;       // still read, never shown
  Strings conflicts;           // the names of options that it cannot be used with
  Right right;                 // needed besides the command's
  std::string_view right_for;  // the one value that needs the right, if not all do
  std::string_view summary;

  [[nodiscard]] const std::string& name() const { return spellings.front(); }
};

struct Arguments {
  std::map<std::string, std::optional<std::string>> options;  // by OptionSpec::name()
  Strings operands;
};

struct CommandSpec {
  std::string_view name;
  std::string_view summary;
  Right right;
  std::vector<OptionSpec> options;  // a prefix means the first that it fits, so a new option goes last
  std::string_view operands;        // as usage shows them; in brackets if they may be left out
  Command (*build)(const Arguments&) = nullptr;
};

/// In the order of Command's alternatives.
[[nodiscard]] const std::vector<CommandSpec>& command_specs();
[[nodiscard]] const CommandSpec* find_command(std::string_view name);
[[nodiscard]] Strings command_names();

/// Every command has it.
[[nodiscard]] const OptionSpec& help_option();

/// The command's own right, then those of its options.
[[nodiscard]] std::vector<Right> rights_needed(const Command& command);

/// `spelling` and what follows it: "-f REASON".
[[nodiscard]] std::string usage_of(const OptionSpec& option, std::string_view spelling);
[[nodiscard]] std::string usage_of(const CommandSpec& command);
[[nodiscard]] std::string general_usage();

}  // namespace mergebot::command_syntax
