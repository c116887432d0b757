#include "server/web/diff.hpp"

#include <algorithm>
#include <cstdio>
#include <iostream>
#include <utility>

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

constexpr std::string_view mine_marker = "<<<<<<< your draft";
constexpr std::string_view middle_marker = "=======";
constexpr std::string_view theirs_marker = ">>>>>>> saved meanwhile";

/// What became of one line of the base. There is one more of these, for the end.
struct Fate {
  DiffLines added_before;
  bool kept = true;
};

std::vector<Fate> fates_of(const DiffLines& base, std::string_view edited) {
  std::vector<Fate> fates(base.size() + 1);
  std::size_t line = 0;
  std::size_t last_kept = 0;  // so that a replacement stands with the lines that it replaces
  for (const auto& [sign, text] : line_edits(base, split_lines(edited))) {
    if (sign == '+') {
      fates[last_kept].added_before.push_back(text);
    } else {
      fates[line++].kept = sign == ' ';
      if (sign == ' ') last_kept = line;
    }
  }
  return fates;
}

/// One side's lines for those of the base from `first` to before `end`.
DiffLines side_of(const DiffLines& base, const std::vector<Fate>& fates, std::size_t first, std::size_t end) {
  DiffLines lines;
  for (auto line = first; line < end; ++line) {
    lines.insert(lines.end(), fates[line].added_before.begin(), fates[line].added_before.end());
    if (fates[line].kept && line < base.size()) lines.push_back(base[line]);
  }
  return lines;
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

MergedText merge_texts(std::string_view base, std::string_view mine, std::string_view theirs) {
  const auto lines = split_lines(base);
  auto ours = fates_of(lines, mine);
  auto others = fates_of(lines, theirs);
  MergedText merged;
  const auto put = [&](const DiffLines& some) {
    for (const auto line : some) merged.text.append(line).push_back('\n');
  };
  for (std::size_t first = 0, end = 1; first < ours.size(); first = end++) {
    // What is only added before a line is in nobody's way.
    if (ours[first].added_before == others[first].added_before && ours[first].kept && others[first].kept)
      ours[first].added_before.clear();
    if (others[first].kept) put(std::exchange(others[first].added_before, {}));
    if (ours[first].kept) put(std::exchange(ours[first].added_before, {}));

    const auto goes_on = [&](const std::vector<Fate>& fates) { return !fates[end - 1].kept && !fates[end].kept; };
    while (end < lines.size() && (goes_on(ours) || goes_on(others))) ++end;
    const auto my_lines = side_of(lines, ours, first, end);
    const auto their_lines = side_of(lines, others, first, end);
    const DiffLines before(lines.begin() + first, lines.begin() + std::min(end, lines.size()));
    if (my_lines == before || their_lines == before || my_lines == their_lines) {
      put(my_lines == before ? their_lines : my_lines);
    } else {
      ++merged.conflicts;
      for (const auto& part : {DiffLines{mine_marker}, my_lines, {middle_marker}, their_lines, {theirs_marker}})
        put(part);
    }
  }
  return merged;
}

int first_conflict_marker(std::string_view text) {
  const auto lines = split_lines(text);
  const auto found = std::ranges::find_first_of(lines, DiffLines{mine_marker, middle_marker, theirs_marker});
  return found == lines.end() ? 0 : static_cast<int>(found - lines.begin()) + 1;
}

}  // namespace mergebot::server::web
