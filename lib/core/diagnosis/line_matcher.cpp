#include "core/diagnosis/line_matcher.hpp"

#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>
#include <deque>
#include <map>
#include <stdexcept>
#include <vector>

namespace mergebot {
namespace {

re2::StringPiece as_piece(std::string_view text) { return {text.data(), text.size()}; }

RE2::Options matcher_options(RE2::CannedOptions canned, int megabytes) {
  RE2::Options options(canned);
  options.set_log_errors(false);
  options.set_max_mem(std::int64_t{megabytes} << 20);
  return options;
}

struct BuiltInPatterns {
  BuiltInPatterns() {
    for (const auto& pattern : failure_patterns()) {
      std::string error;
      if (all.Add(as_piece(pattern.regex), &error) < 0) throw std::logic_error("bad failure pattern: " + error);
      each.try_emplace(&pattern, as_piece(pattern.regex), matcher_options(RE2::Latin1, 1));
    }
    if (!all.Compile()) throw std::logic_error("the failure patterns are too large");
  }

  RE2::Set all{matcher_options(RE2::Latin1, 16), RE2::ANCHOR_START};
  std::map<const FailurePattern*, RE2> each;
};

const BuiltInPatterns& built_in_patterns() {
  static const BuiltInPatterns patterns;
  return patterns;
}

}  // namespace

const FailurePattern* pattern_of_line(std::string_view line) {
  const auto& all = built_in_patterns().all;
  // Asking which patterns match allocates, and most lines match none.
  std::vector<int> matches;
  if (!all.Match(as_piece(line), nullptr) || !all.Match(as_piece(line), &matches)) return nullptr;
  return &failure_patterns()[static_cast<std::size_t>(std::ranges::min(matches))];
}

std::string captured_text(const FailurePattern& pattern, std::string_view line) {
  const auto found = built_in_patterns().each.find(&pattern);
  if (found == built_in_patterns().each.end()) return std::string(line);
  const auto& regex = found->second;
  const int count = regex.NumberOfCapturingGroups() + 1;
  std::vector<re2::StringPiece> groups(static_cast<std::size_t>(count));
  Strings parts;
  if (count > 1 && regex.Match(as_piece(line), 0, line.size(), RE2::ANCHOR_START, groups.data(), count)) {
    for (const auto& group : std::span(groups).subspan(1)) {
      if (!group.empty()) parts.emplace_back(group.data(), group.size());
    }
  }
  return parts.empty() ? std::string(line) : join(parts, ": ");
}

struct OwnPatterns::Compiled {
  RE2::Set all{matcher_options(RE2::DefaultOptions, 8), RE2::UNANCHORED};
  bool combined = false;
  std::deque<RE2> each;
};

OwnPatterns::OwnPatterns(const Strings& patterns) : compiled_(std::make_unique<Compiled>()) {
  for (const auto& pattern : patterns) {
    if (compiled_->all.Add(pattern, nullptr) >= 0) compiled_->each.emplace_back(pattern, RE2::Quiet);
  }
  compiled_->combined = !compiled_->each.empty() && compiled_->all.Compile();
}

OwnPatterns::~OwnPatterns() = default;

std::optional<std::size_t> OwnPatterns::find(std::string_view line) const {
  if (compiled_->combined) {
    RE2::Set::ErrorInfo error{};
    if (!compiled_->all.Match(as_piece(line), nullptr, &error) && error.kind == RE2::Set::kNoError) return std::nullopt;
  }
  for (std::size_t place = 0; place < compiled_->each.size(); ++place) {
    if (RE2::PartialMatch(as_piece(line), compiled_->each[place])) return place;
  }
  return std::nullopt;
}

}  // namespace mergebot
