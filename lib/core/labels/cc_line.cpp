#include "core/labels/cc_line.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cstddef>

namespace mergebot {
namespace {

constexpr std::ptrdiff_t most_description_characters = 65536;

/// Follows, line by line, whether a description is inside a code fence or an HTML comment, where `@` mentions nobody.
class MutedRegions {
 public:
  [[nodiscard]] bool inside() const { return in_comment_ || !fence_.empty(); }

  void pass(std::string_view line) {
    static const RE2 opening_fence(R"( {0,3}(?:(`{3,})[^`]*|(~{3,}).*))");
    const auto bare = trim(line);
    std::string ticks;
    std::string tildes;
    if (!fence_.empty()) {
      if (bare.starts_with(fence_) && bare.find_first_not_of(fence_.front()) == std::string_view::npos) fence_.clear();
    } else if (in_comment_ || bare.starts_with("<!--")) {
      in_comment_ = !contains(bare, "-->");
    } else if (RE2::FullMatch(line, opening_fence, &ticks, &tildes)) {
      fence_ = ticks + tildes;
    }
  }

 private:
  std::string fence_;
  bool in_comment_ = false;
};

/// The last line that holds `cc` and names only, as a part of `text`.
std::optional<std::string_view> find_cc_line(std::string_view text) {
  static const RE2 cc_and_names(R"((?i) {0,3}/?cc:?(?:[ \t,]+@[\w./-]+(?:\[bot\])?)+[ \t,]*)");
  std::optional<std::string_view> found;
  MutedRegions muted;
  for (const auto line : split_lines(text)) {
    if (!muted.inside() && RE2::FullMatch(line, cc_and_names)) found = line;
    muted.pass(line);
  }
  return found;
}

Strings names_in_cc_line(std::string_view line) {
  Strings names;
  for (const auto part : split(line.substr(line.find('@') + 1), "@")) {
    names.emplace_back(part.substr(0, part.find_first_of(" \t,")));
  }
  return names;
}

std::string append_cc_line(const std::string& text, const std::string& line) {
  if (trim(text).empty()) return line;
  const std::string gap = contains(text, "\r\n") ? "\r\n\r\n" : "\n\n";
  auto appended = text + (text.ends_with('\n') ? gap.substr(gap.size() / 2) : gap) + line;
  // The text may end inside a fence that was never closed.
  return find_cc_line(appended) ? appended : line + gap + text;
}

std::string replace_cc_line(const std::string& text, std::string_view old_line, const std::string& line) {
  const auto start = static_cast<std::size_t>(old_line.data() - text.data());
  auto before = text.substr(0, start);
  const auto after = text.substr(start + old_line.size());
  if (!line.empty() || !trim(after).empty()) return before + line + after;
  before.erase(before.find_last_not_of("\r\n") + 1);
  return before;
}

}  // namespace

Strings subscribers_of(const std::map<std::string, Strings>& cc, const Strings& labels) {
  Strings names;
  for (const auto& [label, subscribers] : cc) {
    if (!includes_ignoring_case(labels, label)) continue;
    for (const auto& name : subscribers) {
      if (!includes_ignoring_case(names, name)) names.push_back(name);
    }
  }
  return names;
}

std::optional<Description> with_cc_line(const Description& description, const Strings& subscribers) {
  const auto old_line = find_cc_line(description.text);
  const auto old_names = old_line ? names_in_cc_line(*old_line) : Strings{};
  Description result{.text = description.text};
  Strings names;
  for (const auto& name : old_names) {
    const bool ours = includes_ignoring_case(description.added_by_bot, name);
    if (ours && !includes_ignoring_case(subscribers, name)) continue;
    names.push_back(name);
    if (ours) result.added_by_bot.push_back(name);
  }
  for (const auto& name : subscribers) {
    if (includes_ignoring_case(names, name)) continue;
    names.push_back(name);
    result.added_by_bot.push_back(name);
  }
  if (names == old_names) return result;
  const auto line = names.empty() ? "" : "cc @" + join(names, " @");
  result.text = old_line ? replace_cc_line(description.text, *old_line, line) : append_cc_line(description.text, line);
  const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
  if (std::ranges::count_if(result.text, starts_character) > most_description_characters) return std::nullopt;
  return result;
}

}  // namespace mergebot
