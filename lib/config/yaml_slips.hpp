#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Slips of the hand that YAML reads as something else, or reports far from where they are.
namespace mergebot::config::yaml {

using Lines = std::vector<std::string_view>;

struct Slip {
  int line = 0;  // from 1
  std::string cause;
};

enum class Place { key, value, item };

/// Unquoted text, as the parser read it.
struct PlainText {
  std::string_view text;
  int line = 0;  // where it starts, from 1
  std::size_t column = 0;
  Place place = Place::value;
};

/// Text that swallowed the lines below it, or a key that has no colon.
[[nodiscard]] std::optional<Slip> slip_in(const PlainText& plain, const Lines& lines);

/// What caused a syntax error at `error_line`. `gets_further` says whether a mended text is read past that line.
[[nodiscard]] std::optional<Slip> slip_before(int error_line, const Lines& lines,
                                              const std::function<bool(const std::string&)>& gets_further);

}  // namespace mergebot::config::yaml
