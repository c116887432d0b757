#include "server/web/diff.hpp"

#include <algorithm>
#include <cstdio>
#include <iostream>

// It leans on the headers above.
#include <dtl/dtl.hpp>

#include "base/text.hpp"

namespace mergebot::server::web {
namespace {

using DiffLines = std::vector<std::string_view>;

constexpr std::size_t diff_context = 3;
/// Finding the shortest diff can take quadratic time. Between more lines than this, all count as replaced.
constexpr std::size_t most_lines_compared = 6000;
constexpr std::size_t most_diff_lines_shown = 3000;

struct DiffLine {
  char sign;
  std::string_view text;
};

std::vector<DiffLine> line_edits(const DiffLines& before, const DiffLines& after) {
  const auto [old_start, new_start] = std::ranges::mismatch(before, after);
  const auto [old_end, new_end] = std::mismatch(before.rbegin(), std::make_reverse_iterator(old_start), after.rbegin(),
                                                std::make_reverse_iterator(new_start));
  const DiffLines removed(old_start, old_end.base());
  const DiffLines added(new_start, new_end.base());
  std::vector<DiffLine> edits;
  const auto add = [&](char sign, const DiffLines& lines) {
    for (const auto text : lines) edits.push_back({sign, text});
  };
  add(' ', {before.begin(), old_start});
  if (removed.size() + added.size() > most_lines_compared) {
    add('-', removed);
    add('+', added);
  } else {
    dtl::Diff<std::string_view> diff(removed, added);
    diff.compose();
    for (const auto& [text, edit] : diff.getSes().getSequence()) {
      edits.push_back({edit.type == dtl::SES_ADD ? '+' : edit.type == dtl::SES_DELETE ? '-' : ' ', text});
    }
  }
  add(' ', {old_end.base(), before.end()});
  return edits;
}

}  // namespace

List describe_diff(std::string_view before, std::string_view after) {
  const auto edits = line_edits(split_lines(before), split_lines(after));
  const auto near_a_change = [&](std::size_t index) {
    for (auto near = index - std::min(index, diff_context); near <= index + diff_context && near < edits.size();
         ++near) {
      if (edits[near].sign != ' ') return true;
    }
    return false;
  };
  const auto gap = [](const char* text) {
    return Object{{"kind", "gap"}, {"number", ""}, {"sign", ""}, {"text", text}};
  };
  List lines;
  int number = 0;
  for (std::size_t index = 0; index < edits.size(); ++index) {
    const auto [sign, text] = edits[index];
    if (sign != '-') ++number;
    if (!near_a_change(index)) continue;
    if (lines.size() >= most_diff_lines_shown) {
      lines.emplace_back(gap("More lines differ than can be shown."));
      break;
    }
    if (!lines.empty() && !near_a_change(index - 1)) lines.emplace_back(gap("⋯"));
    lines.emplace_back(Object{{"kind", sign == '+'   ? "added"
                                       : sign == '-' ? "removed"
                                                     : "same"},
                              {"number", sign == '-' ? "" : std::to_string(number)},
                              {"sign", std::string(1, sign)},
                              {"text", text}});
  }
  return lines;
}

}  // namespace mergebot::server::web
