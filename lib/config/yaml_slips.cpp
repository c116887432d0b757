#include "config/yaml_slips.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "config/yaml.hpp"

namespace mergebot::config::yaml {
namespace {

/// Programs that write YAML fold a value only at about 80 columns.
constexpr std::size_t shortest_folded_line = 60;
/// Each costs a reading of the whole file.
constexpr int most_mendings_tried = 3;

bool is_blank_or_comment(std::string_view line) { return trim(line).empty() || trim(line).starts_with('#'); }
bool is_list_item(std::string_view line) { return trim(line).starts_with("- "); }
std::size_t indentation_of(std::string_view line) { return line.find_first_not_of(' '); }

/// The nearest line with content after (`step` 1) or before (-1) line `number`; 0 if there is none.
int neighbour_of(int number, int step, const Lines& lines) {
  for (number += step; number >= 1 && number <= std::ssize(lines); number += step) {
    if (!is_blank_or_comment(lines[number - 1])) return number;
  }
  return 0;
}

Slip missing_colon(int line, std::string_view rest) {
  const auto key = rest.substr(0, rest.find_first_of(" :"));
  const bool has_colon = rest.substr(key.size()).starts_with(':');
  return {line, fmt::format("{} is missing after {}", has_colon ? "a space" : "a colon",
                            shown(rest.substr(0, key.size() + (has_colon ? 1 : 0))))};
}

Slip misaligned_item(int line, int other) {
  return {line, fmt::format("this list item is not indented like the one on line {}; line up their dashes", other)};
}

/// Where the colon would go, if line `number` starts like a key and has none there.
std::optional<std::size_t> end_of_bare_key(int number, const Lines& lines) {
  static const RE2 start(R"(^( *(?:- +)?)([A-Za-z_]\w*)(?:$| |:\S))");
  const auto line = lines[number - 1];
  std::string lead;
  std::string key;
  if (!RE2::PartialMatch(re2::StringPiece(line.data(), line.size()), start, &lead, &key)) return std::nullopt;
  const int next = neighbour_of(number, 1, lines);
  const bool begins_a_map = next != 0 && indentation_of(lines[next - 1]) >= lead.size();
  if (is_list_item(line) && !begins_a_map) return std::nullopt;
  return lead.size() + key.size();
}

std::string with_colon(const Lines& lines, int number, std::size_t column) {
  Strings mended(lines.begin(), lines.end());
  auto& line = mended[number - 1];
  line.replace(column, line.substr(column).starts_with(':') ? 1 : 0, ": ");
  return join(mended, "\n") + "\n";
}

}  // namespace

std::optional<Slip> slip_in(const PlainText& plain, const Lines& lines) {
  if (plain.line > std::ssize(lines)) return std::nullopt;
  const auto line = lines[plain.line - 1];
  const auto rest = line.substr(std::min(plain.column, line.size()));
  if (rest.starts_with('&')) return std::nullopt;
  const bool on_one_line = rest.starts_with(plain.text);
  const bool starts_the_line = indentation_of(line) == plain.column;
  if (plain.place == Place::key) {
    if (on_one_line && trim(rest.substr(plain.text.size())).starts_with(':')) return std::nullopt;
    return missing_colon(plain.line, rest);
  }
  const int next = neighbour_of(plain.line, 1, lines);
  if (on_one_line || next == 0) return std::nullopt;
  if (is_list_item(lines[next - 1])) {
    if (starts_the_line) return missing_colon(plain.line, rest);
    return Slip{next, fmt::format("this list item is indented too far, so YAML joins it to the text on line {}, as {}; "
                                  "line up the dashes",
                                  plain.line, shown(plain.text))};
  }
  if (plain.place != Place::item || line.size() >= shortest_folded_line) return std::nullopt;
  return Slip{next, fmt::format("a `- ` or a comma is missing, so YAML joins this to the text on line {}, as {}",
                                plain.line, shown(plain.text))};
}

std::optional<Slip> slip_before(int error_line, const Lines& lines,
                                const std::function<bool(const std::string&)>& gets_further) {
  int tried = 0;
  for (int number = error_line; number >= 1 && tried < most_mendings_tried; --number) {
    const auto column = end_of_bare_key(number, lines);
    if (!column) continue;
    ++tried;
    if (!gets_further(with_colon(lines, number, *column))) continue;
    const auto line = lines[number - 1];
    return missing_colon(number, line.substr(line.find_first_not_of(" -")));
  }
  const int previous = neighbour_of(error_line, -1, lines);
  if (previous != 0 && is_list_item(lines[error_line - 1]) && is_list_item(lines[previous - 1]) &&
      indentation_of(lines[error_line - 1]) != indentation_of(lines[previous - 1])) {
    return misaligned_item(error_line, previous);
  }
  return std::nullopt;
}

}  // namespace mergebot::config::yaml
