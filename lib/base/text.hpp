#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/lists.hpp"

namespace mergebot {

// Letter case means ASCII case here, as it does in GitHub's logins and repository names.
[[nodiscard]] std::string lower(std::string_view text);
[[nodiscard]] bool equals_ignoring_case(std::string_view left, std::string_view right);
[[nodiscard]] bool contains(std::string_view text, std::string_view part);
[[nodiscard]] bool includes(const Strings& items, std::string_view item);
[[nodiscard]] bool includes_ignoring_case(const Strings& items, std::string_view item);

struct LessIgnoringCase {
  using is_transparent = void;
  bool operator()(std::string_view left, std::string_view right) const;
};
template <typename Value>
using MapIgnoringCase = std::map<std::string, Value, LessIgnoringCase>;

[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, std::string_view separator);
/// Lines end at LF, CRLF or CR. A final line ending starts no new line.
[[nodiscard]] std::vector<std::string_view> split_lines(std::string_view text);
[[nodiscard]] std::string join(const Strings& items, std::string_view separator);
[[nodiscard]] std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// At most `max_bytes`, never cut inside a UTF-8 character, and ending in "…" if anything was cut.
[[nodiscard]] std::string shorten(std::string_view text, std::size_t max_bytes);
/// Replaces what is not UTF-8 with U+FFFD.
[[nodiscard]] std::string valid_utf8(std::string_view bytes);
/// Valid UTF-8 with each control character turned into a space: safe in a log line or a commit's title.
[[nodiscard]] std::string one_line(std::string_view text);

/// Whether it holds nothing but ASCII letters, digits and `punctuation`.
[[nodiscard]] bool is_made_of(std::string_view text, std::string_view punctuation);
/// For commands that people paste: git allows `$`, `;` and quotes in a branch's name.
[[nodiscard]] std::string shell_word(const std::string& word);

/// The candidate that `word` most likely misspells, if any is close.
[[nodiscard]] std::optional<std::string> nearest(std::string_view word, const Strings& candidates);

}  // namespace mergebot
