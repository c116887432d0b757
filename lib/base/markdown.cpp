#include "base/markdown.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace mergebot::markdown {
namespace {

constexpr std::size_t longest_url = 2000;

/// More backticks than `text` has in a row.
std::string fence_for(std::string_view text, std::size_t shortest) {
  std::size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    shortest = std::max(shortest, run + 1);
  }
  std::string fence(shortest, '`');
  return fence;
}

/// The bot finds its comments by hidden markers, which quoted text must not imitate.
std::string without_markers(std::string_view text) { return replace_all(text, "<!-- mergebot:", "<!-- mergebot :"); }

}  // namespace

std::string code(std::string_view text, std::size_t max_bytes) {
  const auto shown = shorten(without_markers(one_line(text)), max_bytes);
  const auto fence = fence_for(shown, 1);
  const std::string_view padding = fence.size() > 1 || shown.empty() ? " " : "";
  return fmt::format("{0}{1}{2}{1}{0}", fence, padding, shown);
}

std::string code_list(const Strings& items, std::size_t most) {
  Strings shown;
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i) shown.push_back(code(items[i]));
  return join(shown, ", ") + (items.size() > most ? fmt::format(" and {} more", items.size() - most) : "");
}

std::string code_block(std::string_view text) {
  const auto shown = without_markers(valid_utf8(text));
  return fmt::format("{0}\n{1}{2}{0}\n", fence_for(shown, 3), shown, shown.ends_with('\n') ? "" : "\n");
}

std::string link(std::string_view label, std::string_view url) {
  if ((!url.starts_with("https://") && !url.starts_with("http://")) || url.size() > longest_url) {
    return std::string(label);
  }
  std::string target;
  for (const char c : url) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain = byte > ' ' && byte < 0x7F && !contains("()<>[]`\\\"|", std::string_view(&c, 1));
    target += plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return fmt::format("[{}]({})", label, target);
}

}  // namespace mergebot::markdown
