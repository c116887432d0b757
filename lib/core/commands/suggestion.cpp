#include "core/commands/suggestion.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "core/commands/arguments.hpp"
#include "core/commands/words.hpp"

namespace mergebot::command_syntax {
namespace {

std::string bare_word(std::string_view word) { return lower(word.substr(0, word.find_last_not_of(".,:;!?") + 1)); }

bool is_courtesy(std::string_view word) {
  return includes({"please", "pls", "plz", "thanks", "can", "could", "you", "this", "the", "it", "pr", "now", "on",
                   "onto", "to", "pick", ""},
                  bare_word(word));
}

std::optional<std::string> completed_or_nearest(const std::string& word, const Strings& candidates) {
  const auto completed = std::ranges::find_if(candidates, [&](const auto& each) { return each.starts_with(word); });
  if (word.size() >= 3 && completed != candidates.end()) return *completed;
  return nearest(word, candidates);
}

/// A quote is mostly left open by an apostrophe, so try reading those as text.
std::vector<Word> words_as_meant(std::string_view line) {
  static const RE2 apostrophe(R"((\pL)'(\pL))");
  auto split = split_words(line);
  if (split.error.empty()) return split.words;
  std::string curled(line);
  RE2::GlobalReplace(&curled, apostrophe, "\\1’\\2");
  split = split_words(curled);
  if (!contains(line, "’")) {
    for (auto& word : split.words) word.text = replace_all(word.text, "’", "'");
  }
  return split.words;
}

/// Removes the command's name from `words`, and whatever precedes it.
const CommandSpec* take_command(std::vector<Word>& words) {
  const auto first = std::ranges::find_if(words, [](const Word& word) { return !is_courtesy(word.text); });
  if (first == words.end()) return nullptr;
  auto position = first;
  auto name = completed_or_nearest(bare_word(first->text), command_names());
  if (!name) {
    position = std::ranges::find_if(words, [](const Word& word) { return find_command(bare_word(word.text)); });
    if (position == words.end()) return nullptr;
    name = bare_word(position->text);
  }
  words.erase(words.begin(), position + 1);
  return find_command(*name);
}

void respell_options(const CommandSpec& command, std::vector<Word>& words) {
  Strings long_spellings{help_option().spellings.back()};
  for (const auto& option : command.options) long_spellings.push_back(option.spellings.back());
  for (auto& word : words) {
    const auto name = word.text.substr(0, word.text.find('='));
    if (word.starts_quoted || find_option(command, name) != nullptr) continue;
    std::optional<std::string> meant;
    if (name.starts_with('-') && find_option(command, lower(name)) != nullptr) {
      meant = lower(name);
    } else if (name.starts_with('-') && name.size() > 3) {
      meant = nearest(name, long_spellings);
    } else if (&word == words.data() && includes(long_spellings, "--" + lower(name))) {
      meant = "--" + lower(name);
    }
    if (meant) word.text = *meant + word.text.substr(name.size());
  }
}

/// Adds stray words to the unquoted sentence before them or to the fallback option, and drops the others.
void place_strays(const CommandSpec& command, Reading& reading) {
  const auto given = reading.arguments.options;
  const auto fallback = std::ranges::find(command.options, true, &OptionSpec::fallback);
  for (const auto& stray : reading.strays) {
    const auto* home = stray.after;
    if (home == nullptr || home->takes != Takes::sentence || contains(given.at(home->name()).value_or(""), " ")) {
      if (fallback == command.options.end() || given.contains(fallback->name())) continue;
      home = &*fallback;
    }
    auto& value = reading.arguments.options[home->name()];
    if (home->takes == Takes::sentence) {
      value = value ? *value + " " + stray.text : stray.text;
    } else if (!value && !is_courtesy(stray.text)) {
      value = stray.text;
    } else if (!value) {
      reading.arguments.options.erase(home->name());
    }
  }
}

std::string write_line(const CommandSpec& command, const Arguments& arguments) {
  Strings words{std::string(command.name)};
  for (const auto& option : command.options) {
    const auto found = arguments.options.find(option.name());
    if (found == arguments.options.end()) continue;
    words.push_back(option.name());
    if (const auto& value = found->second; value && option.takes != Takes::nothing) {
      words.push_back(quote_word(completed_or_nearest(bare_word(*value), option.choices).value_or(*value)));
    }
  }
  for (const auto& operand : arguments.operands) words.push_back(quote_word(operand));
  return join(words, " ");
}

}  // namespace

Guess guess_meaning(std::string_view line) {
  auto words = words_as_meant(line);
  const auto* command = take_command(words);
  if (command == nullptr) return {};
  respell_options(*command, words);
  auto reading = read_arguments(*command, words);
  if (reading.wants_help) return {command, "help " + std::string(command->name)};
  // Without an option such as --dry-run, the line would mean something else.
  if (reading.has_unknown_option) return {command, ""};
  place_strays(*command, reading);
  const auto mended = write_line(*command, reading.arguments);
  const auto mended_words = split_words(mended).words;
  return {command, read_arguments(*command, std::span(mended_words).subspan(1)).errors.empty() ? mended : ""};
}

}  // namespace mergebot::command_syntax
