#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mergebot::command_syntax {

struct Word {
  std::string text;
  bool starts_quoted = false;
};

struct SplitLine {
  std::vector<Word> words;  // after an error, with the open quote closed at the end of the line
  std::string error;
};

/// Turns no-break and other wide spaces into plain ones, and drops those of no width.
[[nodiscard]] std::string with_plain_spaces(std::string_view text);

/// Splits as a shell does, without expansion or comments. Typographic quotes and dashes read as the plain ones.
[[nodiscard]] SplitLine split_words(std::string_view line);

/// Text that split_words() reads as this one word.
[[nodiscard]] std::string quote_word(std::string_view word);

}  // namespace mergebot::command_syntax
