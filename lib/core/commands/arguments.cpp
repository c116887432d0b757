#include "core/commands/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

namespace mergebot::command_syntax {
namespace {

constexpr std::size_t longest_cited_word = 100;

bool answers_to(const OptionSpec& option, std::string_view spelling) {
  const bool may_be_prefix = spelling.size() > 2 && spelling.starts_with("--");
  return includes(option.old_spellings, spelling) || std::ranges::any_of(option.spellings, [&](std::string_view each) {
           return may_be_prefix ? each.starts_with(spelling) : each == spelling;
         });
}

/// An option, and the rest of the word that named it.
struct OptionWord {
  const OptionSpec* option = nullptr;
  std::optional<std::string> attached;
  bool may_cluster = false;  // in "-ir", what is attached to -i is another option
};

class ArgumentReader {
 public:
  ArgumentReader(const CommandSpec& command, std::span<const Word> words) : command_(command), rest_(words) {}

  Reading run() {
    bool options_ended = false;
    while (!rest_.empty()) {
      const auto& word = take();
      if (!options_ended && word == "--") {
        options_ended = true;
      } else if (!options_ended && looks_like_option(word)) {
        read_option(word);
      } else if (command_.operands.empty()) {
        reading_.strays.push_back({word, last_option_});
      } else {
        reading_.arguments.operands.push_back(word);
      }
    }
    check_strays();
    check_combination();
    return reading_;
  }

 private:
  const std::string& take() { return std::exchange(rest_, rest_.subspan(1)).front().text; }

  [[nodiscard]] OptionWord match(const std::string& word) const {
    const auto equals = word.find('=');
    if (const auto* option = find_option(command_, word.substr(0, equals))) {
      return {option, equals == std::string::npos ? std::nullopt : std::optional(word.substr(equals + 1))};
    }
    if (word.size() <= 2) return {};
    return {find_option(command_, word.substr(0, 2)), word.substr(2), true};
  }

  [[nodiscard]] bool looks_like_option(const std::string& word) const {
    if (word.size() < 2 || word.front() != '-') return false;
    const bool is_number = word.find_first_not_of("0123456789.", 1) == std::string::npos;
    return match(word).option != nullptr || (!is_number && !contains(word, " "));
  }

  [[nodiscard]] bool value_follows(const OptionSpec& option) const {
    if (rest_.empty()) return false;
    const auto& next = rest_.front();
    const bool is_quoted_sentence = option.takes == Takes::sentence && next.starts_quoted && contains(next.text, " ");
    return is_quoted_sentence || !looks_like_option(next.text);
  }

  void read_option(const std::string& word) {
    auto found = match(word);
    std::vector<const OptionSpec*> flags;
    while (found.option != nullptr && found.option->takes == Takes::nothing && found.attached && found.may_cluster) {
      flags.push_back(found.option);
      found = found.attached->starts_with('-') ? OptionWord{} : match("-" + *found.attached);
    }
    last_option_ = found.option;
    if (found.option == nullptr) {
      reading_.errors.push_back(fmt::format("{} has no option {}", command_.name, cited(word)));
      reading_.has_unknown_option = true;
      return;
    }
    for (const auto* flag : flags) store(*flag, std::nullopt);
    if (!found.attached && found.option->takes != Takes::nothing && value_follows(*found.option))
      found.attached = take();
    store(*found.option, found.attached);
  }

  void store(const OptionSpec& option, const std::optional<std::string>& value) {
    if (option.takes == Takes::nothing && value) {
      reading_.errors.push_back(option.name() + " takes no value");
    } else if (!value && (option.takes == Takes::word || option.takes == Takes::sentence)) {
      reading_.errors.push_back(fmt::format("{} needs a value: {}", option.name(), usage_of(option, option.name())));
    } else if (value && !option.choices.empty() && !includes(option.choices, *value)) {
      reading_.errors.push_back(
          fmt::format("{} must be one of {}, not {}", option.name(), join(option.choices, ", "), cited(*value)));
    }
    if (&option == &help_option()) {
      reading_.wants_help = true;
    } else {
      reading_.arguments.options[option.name()] = value;
    }
  }

  void check_strays() {
    if (reading_.strays.empty()) return;
    const auto words = mapped(reading_.strays, [](const auto& stray) { return stray.text; });
    auto error = fmt::format("{} does not expect {}", command_.name, cited(join(words, " ")));
    const auto* before = reading_.strays.front().after;
    if (before != nullptr && before->takes == Takes::sentence) {
      error += fmt::format(" (put all the text after {} in one pair of quotes)", before->name());
    }
    reading_.errors.push_back(error);
  }

  void check_combination() {
    Strings exclusive;
    for (const auto& option : command_.options) {
      const bool given = reading_.arguments.options.contains(option.name());
      if (given && option.exclusive) exclusive.push_back(option.name());
      if (!given && option.required) reading_.errors.push_back(usage_of(option, option.name()) + " is required");
      for (const auto& other : option.conflicts) {
        if (given && reading_.arguments.options.contains(other)) {
          reading_.errors.push_back(fmt::format("{} and {} cannot be used together", other, option.name()));
        }
      }
    }
    if (exclusive.size() > 1) reading_.errors.push_back(join(exclusive, " and ") + " cannot be used together");
    if (reading_.arguments.operands.empty() && !command_.operands.empty() && !command_.operands.starts_with('[')) {
      reading_.errors.push_back(fmt::format("{} is required", command_.operands));
    }
  }

  const CommandSpec& command_;
  std::span<const Word> rest_;
  const OptionSpec* last_option_ = nullptr;
  Reading reading_;
};

}  // namespace

Reading read_arguments(const CommandSpec& command, std::span<const Word> words) {
  return ArgumentReader(command, words).run();
}

const OptionSpec* find_option(const CommandSpec& command, std::string_view spelling) {
  if (answers_to(help_option(), spelling)) return &help_option();
  const auto found =
      std::ranges::find_if(command.options, [&](const auto& each) { return answers_to(each, spelling); });
  return found == command.options.end() ? nullptr : &*found;
}

std::string cited(std::string_view word) { return '"' + shorten(one_line(word), longest_cited_word) + '"'; }

}  // namespace mergebot::command_syntax
