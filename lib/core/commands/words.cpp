#include "core/commands/words.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "base/text.hpp"

namespace mergebot::command_syntax {
namespace {

using Marks = std::span<const std::string_view>;

constexpr std::array<std::string_view, 6> double_quotes{"\"", "“", "”", "„", "«", "»"};
constexpr std::array<std::string_view, 4> single_quotes{"'", "‘", "’", "‚"};
constexpr std::array<std::string_view, 3> long_dashes{"—", "–", "−"};

bool is_blank(char c) { return c == ' ' || c == '\t'; }
bool is_ascii_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// The one of `marks` that `text` starts with, or nothing.
std::string_view leading_mark(std::string_view text, Marks marks) {
  const auto found = std::ranges::find_if(marks, [&](std::string_view mark) { return text.starts_with(mark); });
  return found == marks.end() ? std::string_view() : *found;
}

struct Quotation {
  std::string text;
  std::size_t length = 0;  // in the line, with the closing mark
};

/// `rest` follows an opening ' or ".
std::optional<Quotation> read_shell_quote(std::string_view rest, char mark) {
  std::string text;
  for (std::size_t at = 0; at < rest.size(); ++at) {
    if (rest[at] == mark) return Quotation{text, at + 1};
    if (mark == '"' && (rest.substr(at, 2) == "\\\"" || rest.substr(at, 2) == "\\\\")) ++at;
    text += rest[at];
  }
  return std::nullopt;
}

/// Keyboards and languages disagree on which mark opens and which closes, so go by where a mark stands. Of several
/// that end words, the last before another quotation closes: the others are apostrophes, as in "the users' tests".
std::optional<Quotation> read_typographic_quote(std::string_view rest, Marks marks) {
  std::optional<Quotation> found;
  int inner_quotations = 0;
  for (std::size_t at = 0; at < rest.size(); ++at) {
    const auto mark = leading_mark(rest.substr(at), marks);
    if (mark.empty() || (at > 0 && rest[at - 1] == '\\')) continue;
    const auto end = at + mark.size();
    const bool ends_word = end == rest.size() || contains(" \t,.:;!?)", rest.substr(end, 1));
    const bool starts_word = at > 0 && contains(" \t,=(", rest.substr(at - 1, 1));
    if (starts_word && !ends_word) {
      if (found) break;
      ++inner_quotations;
    } else if (ends_word && inner_quotations > 0) {
      --inner_quotations;
    } else if (ends_word) {
      found = Quotation{replace_all(rest.substr(0, at), "\\\"", "\""), end};
    }
  }
  return found;
}

class Splitter {
 public:
  explicit Splitter(std::string_view line) : rest_(line) {}

  SplitLine run() {
    while (!rest_.empty()) {
      if (is_blank(rest_.front())) {
        rest_.remove_prefix(1);
      } else {
        result_.words.push_back(read_word());
      }
    }
    return result_;
  }

 private:
  Word read_word() {
    Word word{.text = read_dash()};
    while (!rest_.empty() && !is_blank(rest_.front())) {
      const bool at_value = word.text.empty() || word.text.ends_with('=') || word.text.ends_with(',') ||
                            (word.text.size() == 2 && word.text.front() == '-');
      const Marks marks = leading_mark(rest_, double_quotes).empty() ? Marks(single_quotes) : Marks(double_quotes);
      const auto mark = leading_mark(rest_, marks);
      if (mark.size() == 1 || (!mark.empty() && at_value)) {
        word.starts_quoted = word.starts_quoted || word.text.empty();
        word.text += read_quotation(mark, marks);
      } else {
        word.text += read_character();
      }
    }
    return word;
  }

  /// Phones make a long dash of "--", and word processors a shorter one of the "-" in " -f".
  std::string read_dash() {
    const auto dash = leading_mark(rest_, long_dashes);
    const auto after = rest_.substr(dash.size());
    const auto letters = std::ranges::find_if_not(after, is_ascii_letter) - after.begin();
    if (dash.empty() || letters == 0) return "";
    rest_ = after;
    return letters == 1 && dash != long_dashes.front() ? "-" : "--";
  }

  std::string read_quotation(std::string_view mark, Marks marks) {
    rest_.remove_prefix(mark.size());
    auto quotation = mark.size() == 1 ? read_shell_quote(rest_, mark.front()) : std::nullopt;
    if (!quotation) quotation = read_typographic_quote(rest_, marks);
    if (!quotation) {
      result_.error = "the quote " + std::string(mark) + " is not closed on this line";
      quotation = Quotation{std::string(rest_), rest_.size()};
    }
    rest_.remove_prefix(quotation->length);
    return quotation->text;
  }

  std::string_view read_character() {
    if (rest_.front() == '\\') {
      rest_.remove_prefix(1);
      if (rest_.empty()) result_.error = "the line ends in a backslash, but a command must fit on one line";
    }
    const auto character = rest_.substr(0, 1);
    rest_.remove_prefix(character.size());
    return character;
  }

  std::string_view rest_;
  SplitLine result_;
};

}  // namespace

std::string with_plain_spaces(std::string_view text) {
  std::string result(text);
  for (const auto* wide : {"\u00A0", "\u2002", "\u2003", "\u2007", "\u2009", "\u202F", "\u3000"}) {
    result = replace_all(result, wide, " ");
  }
  for (const auto* invisible : {"\u200B", "\u2060", "\uFEFF"}) result = replace_all(result, invisible, "");
  return result;
}

SplitLine split_words(std::string_view line) {
  const auto plain = with_plain_spaces(line);
  return Splitter(plain).run();
}

std::string quote_word(std::string_view word) {
  const auto is_plain = [](unsigned char c) { return c > ' ' && c < 0x7F && c != '"' && c != '\'' && c != '\\'; };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  return '"' + replace_all(replace_all(word, "\\", "\\\\"), "\"", "\\\"") + '"';
}

}  // namespace mergebot::command_syntax
