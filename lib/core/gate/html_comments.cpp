#include "core/gate/html_comments.hpp"

#include "base/text.hpp"

// cmark finds comments too, but cannot say exactly where an inline one lies, and the text around it must not change.
namespace mergebot {
namespace {

/// The first character of `text` with its repeats.
std::string_view opening_repeats(std::string_view text) {
  return text.empty() ? text : text.substr(0, text.find_first_not_of(text.front()));
}

/// The length of the fenced block that `text` starts with, or 0. Every line of `text` ends in LF.
std::size_t fenced_block_length(std::string_view text) {
  auto end = text.find('\n') + 1;
  const auto first_line = trim(text.substr(0, end));
  const auto fence = opening_repeats(first_line);
  const bool opens =
      fence.starts_with("~~~") || (fence.starts_with("```") && !contains(first_line.substr(fence.size()), "`"));
  if (!opens) return 0;
  while (end < text.size()) {
    const auto start = end;
    end = text.find('\n', start) + 1;
    const auto line = trim(text.substr(start, end - start));
    if (line.starts_with(fence) && line == opening_repeats(line)) break;
  }
  return end;
}

/// The length of the one-line code span that `text` starts with, or of its opening backticks if nothing closes them.
std::size_t backticked_length(std::string_view text) {
  const auto opening = opening_repeats(text).size();
  for (auto at = text.find_first_of("`\n", opening); text[at] == '`';) {
    const auto closing = opening_repeats(text.substr(at)).size();
    if (closing == opening) return at + closing;
    at = text.find_first_of("`\n", at + closing);
  }
  return opening;
}

}  // namespace

std::string without_html_comments(std::string_view markdown) {
  std::string text;
  for (const auto line : split_lines(markdown)) text.append(line).push_back('\n');
  const auto last_closing = text.rfind("-->");

  std::string shown;
  bool line_is_blank = true;
  for (std::size_t at = 0; at < text.size();) {
    const auto rest = std::string_view(text).substr(at);
    if (rest.starts_with("<!--")) {
      if (last_closing != std::string::npos && last_closing >= at + 2) {
        at = text.find("-->", at + 2) + 3;
        continue;
      }
      if (line_is_blank) break;  // left open at the start of a line, it hides all the rest
    }
    auto length = at == 0 || text[at - 1] == '\n' ? fenced_block_length(rest) : 0;
    if (length == 0) length = rest.front() == '`' ? backticked_length(rest) : 1;
    shown += rest.substr(0, length);
    line_is_blank = shown.back() == '\n' || (line_is_blank && shown.back() == ' ');
    at += length;
  }
  return shown;
}

}  // namespace mergebot
