#include "core/rules/expression_index.hpp"

#include <re2/filtered_re2.h>
#include <re2/re2.h>

#include <algorithm>
#include <functional>
#include <span>

#include "base/text.hpp"

namespace mergebot {
namespace {

constexpr int shortest_fixed_word = 2;

bool is_all_ascii(std::string_view text) {
  return std::ranges::none_of(text, [](unsigned char byte) { return byte >= 0x80; });
}

}  // namespace

struct ExpressionIndex::Parts {
  re2::FilteredRE2 filter{shortest_fixed_word};
  Strings words;             // in lower case, by the filter's numbers
  std::vector<int> sorted;   // the numbers of the ASCII words, in the words' order
  std::vector<int> foreign;  // those of the others, whose lower case lower() cannot make

  /// Narrows the sorted words letter by letter, as a trie would.
  void find_words_starting(std::string_view text, std::vector<int>& found) const {
    std::span<const int> left(sorted);
    for (std::size_t at = 0; at < text.size() && !left.empty(); ++at) {
      left = std::ranges::equal_range(left, text[at], {}, [&](int word) { return words[word][at]; });
      for (; !left.empty() && words[left.front()].size() == at + 1; left = left.subspan(1))
        found.push_back(left.front());
    }
  }
};

ExpressionIndex::ExpressionIndex() : parts_(std::make_unique<Parts>()) {}
ExpressionIndex::~ExpressionIndex() = default;

bool ExpressionIndex::add(const std::string& expression) {
  RE2::Options options;
  options.set_dot_nl(true);  // a path may hold a line break
  options.set_log_errors(false);
  int number = 0;
  return parts_->filter.Add(expression, options, &number) == RE2::NoError;
}

void ExpressionIndex::seal() {
  if (parts_->filter.NumRegexps() == 0) return;
  auto& words = parts_->words;
  parts_->filter.Compile(&words);
  for (int word = 0; word < std::ssize(words); ++word) {
    (is_all_ascii(words[word]) ? parts_->sorted : parts_->foreign).push_back(word);
  }
  std::ranges::sort(parts_->sorted, [&](int left, int right) { return words[left] < words[right]; });
}

std::vector<int> ExpressionIndex::last_matches(std::string_view text, std::size_t most) const {
  if (parts_->filter.NumRegexps() == 0) return {};
  const auto valid = valid_utf8(text);
  const auto lowered = lower(valid);
  auto words = is_all_ascii(valid) ? std::vector<int>() : parts_->foreign;
  for (std::size_t at = 0; at < lowered.size(); ++at) {
    parts_->find_words_starting(std::string_view(lowered).substr(at), words);
  }
  std::vector<int> candidates;
  parts_->filter.AllPotentials(words, &candidates);
  std::ranges::sort(candidates, std::greater{});
  std::vector<int> matches;
  for (const int candidate : candidates) {
    if (matches.size() == most) break;
    if (RE2::PartialMatch(valid, parts_->filter.GetRE2(candidate))) matches.push_back(candidate);
  }
  std::ranges::reverse(matches);
  return matches;
}

}  // namespace mergebot
