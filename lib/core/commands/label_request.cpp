#include "core/commands/label_request.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <vector>

#include "base/markdown.hpp"
#include "base/wildcard.hpp"

namespace mergebot {
namespace command_syntax {
namespace {

constexpr std::size_t max_label_words = 200;
constexpr std::size_t most_words_in_label = 25;  // GitHub allows 50 characters
constexpr std::size_t most_unknown_shown = 10;

/// Works out which labels a row of words names, when quotes and commas may or may not have been used.
class LabelFinder {
 public:
  explicit LabelFinder(const Strings& labels) : labels_(labels) {
    for (const auto& label : labels) spellings_.emplace(label, label);
  }

  [[nodiscard]] const Strings& found() const { return found_; }
  [[nodiscard]] const Strings& unknown() const { return unknown_; }

  void read(const Strings& words) {
    // Words that are all labels mean those, even if together they spell another.
    if (std::ranges::all_of(words, [&](const auto& word) { return spellings_.contains(word); })) {
      for (const auto& word : words) add(word);
    } else if (const auto whole = join(words, " "); spellings_.contains(whole)) {
      add(whole);
    } else {
      for (const auto& phrase : phrases(words)) read_phrase(phrase);
    }
  }

 private:
  /// Commas end phrases, and what was quoted is a phrase of its own.
  [[nodiscard]] std::vector<Strings> phrases(const Strings& words) const {
    std::vector<Strings> result(1);
    for (const auto& word : words) {
      const auto parts = spellings_.contains(word) ? std::vector<std::string_view>{word} : split(word, ",");
      const bool was_quoted = contains(word, " ");
      for (const auto& part : parts) {
        if (was_quoted || &part != parts.data()) result.emplace_back();
        if (!trim(part).empty()) result.back().emplace_back(trim(part));
      }
      if (was_quoted) result.emplace_back();
    }
    return result;
  }

  static std::string joined(std::span<const std::string> words) { return join({words.begin(), words.end()}, " "); }

  [[nodiscard]] std::size_t longest_label_at(std::span<const std::string> words) const {
    auto count = std::min(words.size(), most_words_in_label);
    while (count > 0 && !spellings_.contains(joined(words.first(count)))) --count;
    return count;
  }

  /// In a misspelt "flaky test reprot", "test" is not a label of its own.
  [[nodiscard]] bool misspells_one_label(const Strings& words) const {
    const auto near = nearest(join(words, " "), labels_);
    return near && split(*near, " ").size() == words.size();
  }

  void read_phrase(const Strings& words) {
    Strings known;
    Strings others;
    bool after_unknown = false;
    for (std::span<const std::string> rest(words); !rest.empty();) {
      // Nor is "bug" in an unknown "topic: bug".
      const auto count = after_unknown && others.back().ends_with(':') ? 0 : longest_label_at(rest);
      if (count > 0) {
        known.push_back(joined(rest.first(count)));
      } else if (after_unknown) {
        others.back() += " " + rest.front();
      } else {
        others.push_back(rest.front());
      }
      after_unknown = count == 0;
      rest = rest.subspan(std::max<std::size_t>(count, 1));
    }
    if (!others.empty() && !known.empty() && misspells_one_label(words)) {
      unknown_.push_back(join(words, " "));
      return;
    }
    for (const auto& name : known) add(name);
    unknown_.insert(unknown_.end(), others.begin(), others.end());
  }

  void add(const std::string& name) {
    if (!includes(found_, spellings_.at(name))) found_.push_back(spellings_.at(name));
  }

  const Strings& labels_;
  MapIgnoringCase<std::string> spellings_;
  Strings found_;
  Strings unknown_;
};

Strings similar_labels(const std::string& name, const Strings& labels) {
  if (const auto near = nearest(name, labels)) return {*near};
  Strings similar;
  for (const auto& label : labels) {
    if (name.size() >= 3 && contains(lower(label), lower(name))) similar.push_back(label);
  }
  if (!similar.empty()) return similar;
  for (const auto word : split(name, " ")) {
    if (const auto near = nearest(word, labels)) similar.push_back(*near);
  }
  return similar;
}

std::string explain_unknown_labels(const Strings& unknown, const Strings& labels) {
  std::string text;
  for (const auto& name : std::span(unknown).first(std::min(unknown.size(), most_unknown_shown))) {
    const auto similar = similar_labels(name, labels);
    text += fmt::format("- This repository has no label {}. {}\n", markdown::code(name),
                        similar.empty() ? "Its Labels page lists those that it has."
                                        : fmt::format("Did you mean {}?", markdown::code_list(similar, 3)));
  }
  if (unknown.size() > most_unknown_shown) {
    text += fmt::format("- {} more names are unknown.\n", unknown.size() - most_unknown_shown);
  }
  return text;
}

std::string explain_restricted_labels(const Strings& restricted, const LabelSettings& settings) {
  if (restricted.empty()) return "";
  auto text = fmt::format("- Adding {} needs `triage` access; ask a maintainer.", markdown::code_list(restricted));
  if (!settings.self_service.empty()) {
    text += fmt::format(" Without it you can add {}.", markdown::code_list(settings.self_service));
  }
  return text + "\n";
}

}  // namespace
}  // namespace command_syntax

LabelDecision decide_labels(const LabelCommand& command, const Strings& repository_labels, Role role,
                            const LabelSettings& settings) {
  using command_syntax::max_label_words;
  if (command.names.size() > max_label_words) {
    return {.reply = fmt::format("No label was added: one `label` command takes at most {} words.", max_label_words)};
  }
  command_syntax::LabelFinder finder(repository_labels);
  finder.read(command.names);
  if (finder.found().empty() && finder.unknown().empty()) {
    return {.reply = "No label was added, as none was named. Write the names after `label`."};
  }

  LabelDecision decision;
  Strings restricted;
  for (const auto& label : finder.found()) {
    const bool allowed = role >= Role::triage || matches_any_ignoring_case(settings.self_service, label);
    (allowed ? decision.add : restricted).push_back(label);
  }
  const auto problems = command_syntax::explain_unknown_labels(finder.unknown(), repository_labels) +
                        command_syntax::explain_restricted_labels(restricted, settings);
  if (problems.empty()) return decision;
  decision.reply = decision.add.empty()
                       ? "No label was added.\n\n" + problems
                       : fmt::format("Added {}, but not the rest.\n\n{}", markdown::code_list(decision.add), problems);
  return decision;
}

}  // namespace mergebot
