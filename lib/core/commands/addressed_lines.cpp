#include "core/commands/addressed_lines.hpp"

#include <cmark-gfm.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "core/commands/words.hpp"

// cmark's source positions are unreliable for inline content. So each line that looks like a command gets a numbered
// marker before its handle, and counts if the marker comes out of the Markdown parser as plain, visible text.
namespace mergebot::command_syntax {
namespace {

constexpr char line_marker = '\x01';
constexpr std::string_view comment_opener = "<!--";
constexpr std::string_view comment_closer = "-->";

struct Address {
  std::size_t position = 0;  // of the "@"
  std::string text;
};

std::string_view without_closing_comments(std::string_view text) {
  while (text.ends_with(comment_closer)) {
    const auto start = text.rfind(comment_opener);
    if (start == std::string_view::npos) break;
    text = trim(text.substr(0, start));
  }
  return text;
}

/// A handle at the start of the line, or after what may be the end of an HTML comment.
std::optional<Address> find_address(std::string_view line, const Strings& handles) {
  for (std::size_t start = 0;;) {
    const auto position = std::min(line.find_first_not_of(' ', start), line.size());
    const auto rest = line.substr(position);
    for (const auto& handle : handles) {
      const auto prefix = "@" + handle + " ";
      if (!equals_ignoring_case(rest.substr(0, prefix.size()), prefix)) continue;
      const auto text = without_closing_comments(trim(rest.substr(prefix.size())));
      if (!text.empty()) return Address{position, std::string(text)};
    }
    start = line.find(comment_closer, position);
    if (start == std::string_view::npos) return std::nullopt;
    start += comment_closer.size();
  }
}

/// Makes text of every "<" but those that open comments.
std::string without_tags(std::string_view text) {
  std::string result(text);
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '<' && !text.substr(at).starts_with(comment_opener)) result[at] = '.';
  }
  return result;
}

/// Follows HTML across the blocks of a document, and collects the markers that start a line for its reader.
class MarkerCollector {
 public:
  [[nodiscard]] const std::set<std::size_t>& seen() const { return seen_; }

  /// Only in raw HTML can a comment stay open past the end of the block.
  void read_block(std::string_view text, bool is_raw_html) {
    const auto last_closer = text.rfind(comment_closer);
    bool at_line_start = true;
    for (std::size_t at = 0; at < text.size(); ++at) {
      const auto rest = text.substr(at);
      const bool can_close = last_closer != std::string_view::npos && last_closer > at;
      if (in_comment_) {
        in_comment_ = !rest.starts_with(comment_closer);
        if (!in_comment_) at += comment_closer.size() - 1;
      } else if (rest.starts_with(comment_opener) && (is_raw_html || can_close)) {
        in_comment_ = true;
      } else if (starts_tag(rest)) {
        at += read_tag(rest);
        at_line_start = false;
      } else {
        if (rest.front() == line_marker && at_line_start && open_quoting_tags_ == 0) note_marker(rest);
        at_line_start = rest.front() == '\n' || (at_line_start && rest.front() == ' ');
      }
    }
  }

 private:
  static bool starts_tag(std::string_view text) {
    if (text.size() < 2 || text.front() != '<') return false;
    const char next = lower(text.substr(1, 1)).front();
    return next == '/' || next == '?' || (next >= 'a' && next <= 'z');
  }

  /// Gives the offset of the tag's last character.
  std::size_t read_tag(std::string_view text) {
    const auto end = std::min(text.find('>'), text.size() - 1);
    const bool closes = text[1] == '/';
    const auto tag = text.substr(0, end + 1).substr(closes ? 2 : 1);
    if (includes_ignoring_case({"pre", "code", "blockquote"}, tag.substr(0, tag.find_first_of(" \t\n>")))) {
      open_quoting_tags_ = std::max(0, open_quoting_tags_ + (closes ? -1 : 1));
    }
    return end;
  }

  void note_marker(std::string_view text) {
    std::size_t number = 0;
    if (std::from_chars(text.data() + 1, text.data() + text.size(), number).ec == std::errc{}) seen_.insert(number);
  }

  std::set<std::size_t> seen_;
  int open_quoting_tags_ = 0;
  bool in_comment_ = false;
};

/// Visits the descendants of `root` in order, and those of a node only if `visit` returns true for it.
template <typename Visit>
void walk_nodes(cmark_node* root, const Visit& visit) {
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> nodes(cmark_iter_new(root), cmark_iter_free);
  for (auto event = cmark_iter_next(nodes.get()); event != CMARK_EVENT_DONE; event = cmark_iter_next(nodes.get())) {
    auto* node = cmark_iter_get_node(nodes.get());
    if (event == CMARK_EVENT_ENTER && node != root && !visit(node) && cmark_node_first_child(node) != nullptr) {
      cmark_iter_reset(nodes.get(), node, CMARK_EVENT_EXIT);
    }
  }
}

/// The text and HTML of a paragraph, with a dot for each code span and image.
std::string paragraph_text(cmark_node* paragraph) {
  std::string text;
  walk_nodes(paragraph, [&](cmark_node* node) {
    const auto type = cmark_node_get_type(node);
    if (type == CMARK_NODE_TEXT) text += without_tags(cmark_node_get_literal(node));
    if (type == CMARK_NODE_HTML_INLINE) text += cmark_node_get_literal(node);
    if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK) text += '\n';
    if (type == CMARK_NODE_CODE || type == CMARK_NODE_IMAGE) text += '.';
    return type != CMARK_NODE_IMAGE;
  });
  return text;
}

/// Markdown makes code of a command after four spaces. Among other lines, though, it is part of a listing.
bool holds_only_indented_commands(cmark_node* code_block) {
  int fence_length = 0;
  int fence_offset = 0;
  char fence_character = 0;
  if (cmark_node_get_fenced(code_block, &fence_length, &fence_offset, &fence_character) != 0) return false;
  return std::ranges::all_of(split_lines(cmark_node_get_literal(code_block)), [](std::string_view line) {
    return trim(line).empty() || trim(line).front() == line_marker;
  });
}

std::set<std::size_t> visible_markers(std::string_view markdown) {
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parse_document(markdown.data(), markdown.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  MarkerCollector collector;
  walk_nodes(document.get(), [&](cmark_node* node) {
    const auto type = cmark_node_get_type(node);
    if (type == CMARK_NODE_PARAGRAPH || type == CMARK_NODE_HEADING) {
      collector.read_block(paragraph_text(node), false);
    } else if (type == CMARK_NODE_HTML_BLOCK) {
      collector.read_block(cmark_node_get_literal(node), true);
    } else if (type == CMARK_NODE_CODE_BLOCK && holds_only_indented_commands(node)) {
      collector.read_block(without_tags(cmark_node_get_literal(node)), false);
    }
    return type == CMARK_NODE_LIST || type == CMARK_NODE_ITEM;
  });
  return collector.seen();
}

/// Leaves no marker in a user's text, and no entity such as "&#1;" that would become one.
std::string without_markers(std::string_view line) {
  return replace_all(replace_all(line, std::string(1, line_marker), "."), "&#", "&.");
}

}  // namespace

Strings addressed_lines(std::string_view comment, const Strings& handles) {
  const auto text = valid_utf8(comment);
  Strings candidates;
  std::string marked;
  for (const auto line : split_lines(text)) {
    const auto plain = with_plain_spaces(line);
    if (auto address = find_address(plain, handles)) {
      marked += without_markers(plain.substr(0, address->position)) + line_marker + std::to_string(candidates.size());
      marked += without_markers(plain.substr(address->position));
      candidates.push_back(std::move(address->text));
    } else {
      marked += without_markers(line);
    }
    marked += '\n';
  }
  if (candidates.empty()) return {};

  // Right after a tag such as <details>, Markdown sees no fence or quotation, though the writer meant one.
  const auto as_meant = visible_markers(without_tags(marked));
  Strings lines;
  for (const auto number : visible_markers(marked)) {
    if (as_meant.contains(number)) lines.push_back(candidates.at(number));
  }
  return lines;
}

}  // namespace mergebot::command_syntax
