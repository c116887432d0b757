#include "core/diagnosis/last_words.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <span>

#include "core/diagnosis/signatures.hpp"

namespace mergebot {
namespace {

constexpr std::size_t lines_of_an_ending = 5;

bool has_words(std::string_view line, const RE2& words) { return RE2::PartialMatch({line.data(), line.size()}, words); }

bool complains(std::string_view line) {
  static const RE2 words(
      R"((?i)(?:^|[^\w/.-])(?:errors?|fail(?:s|ed|ure|ing)?|fatal|cannot|can't|could ?n[o']t|unable to|no such|)"
      R"(not (?:found|allowed|match|accessible|exist|formatted|sorted|up.to.date)|denied|refused|forbidden|missing|)"
      R"(invalid|unexpected|mismatch|out.of.(?:date|sync)|exceeds|violat\w+|must|broken)(?:$|[^\w/-])|✗|✖|❌)",
      RE2::Latin1);
  static const RE2 harmless(
      R"((?i)^(?:[>\d ]*\||\W*warn|##\[(?:warning|debug)|note:|hint:|at |✓|✔)|\b(?:0|no) (?:error|fail))", RE2::Latin1);
  return has_words(line, words) && !has_words(line, harmless);
}

/// A file, a quoted name or a status.
bool names_something(std::string_view line) {
  static const RE2 name(R"(\w\.[a-z]{1,5}\b|\w/\w+/\w|(?:^|\W)['"`][^'"`]+['"`]|HTTP\W*\d{3})", RE2::Latin1);
  return has_words(line, name);
}

bool points_elsewhere(std::string_view line) {
  static const RE2 words(
      R"((?i)\.log\b|\b(?:see|check|view|read)\b.*\b(?:logs?|reports?|output|results?|details|artifacts?)\b|)"
      R"(exit(?:ed with)? (?:code|status|value)|non-zero|\b[1-9]\d* (?:\w+ )?(?:fail|error|problem|issue|violation)|\bfailed[.!]?$)",
      RE2::Latin1);
  return has_words(line, words) || speaks_of_failed_tests(line);
}

}  // namespace

bool speaks_of_failed_tests(std::string_view line) {
  static const RE2 words(
      R"((?i)(?:^|\s)(?:(?:test|spec|suite|check|case|scenario)s?\b[^/.]*\bfail|fail\w*\b[^/.]*\s(?:test|spec)s?\b|[1-9]\d* fail))",
      RE2::Latin1);
  return has_words(line, words);
}

void LastWords::add(std::string_view text, bool known, bool generic) {
  auto& kept = ring_[count_++ % ring_.size()];
  kept.text = text;
  kept.known = known;
  kept.generic = generic;
}

std::vector<const LastWords::Kept*> LastWords::newest_first() const {
  std::vector<const Kept*> lines(std::min(count_, ring_.size()));
  for (std::size_t back = 0; back < lines.size(); ++back) lines[back] = &ring_[(count_ - 1 - back) % ring_.size()];
  return lines;
}

std::string_view LastWords::complaint() const {
  std::string_view vague;
  for (const auto* line : newest_first()) {
    if (line->known || !complains(line->text)) continue;
    if (!points_elsewhere(line->text)) return line->text;
    if (vague.empty()) vague = line->text;
  }
  return vague;
}

std::string_view LastWords::last() const {
  static const RE2 word("[A-Za-z]{2}", RE2::Latin1);
  for (const auto* line : newest_first()) {
    if (!line->known && has_words(line->text, word)) return line->text;
  }
  return {};
}

bool LastWords::hides_tests() const {
  return std::ranges::any_of(newest_first(), [](const Kept* line) {
    return !line->known && complains(line->text) && speaks_of_failed_tests(line->text);
  });
}

void LastWords::describe_complaints_to(Identity& identity) const {
  for (const auto* line : newest_first()) {
    if (!line->known && complains(line->text)) identity.add(stable_message(line->text), Identity::Kind::description);
  }
}

bool LastWords::name_failure_to(Identity& identity) const {
  const auto lines = newest_first();
  const auto hides = [](const Kept* line) { return !line->generic && points_elsewhere(line->text); };
  const auto is_specific = [](const Kept* line) {
    return !line->generic && complains(line->text) && names_something(line->text);
  };
  if (std::ranges::any_of(lines, hides) || std::ranges::none_of(lines, is_specific)) return false;
  const bool whole = count_ <= ring_.size();
  const auto is_verdict = [&](const Kept* line) {
    static const RE2 start(R"((?i)^(?:error|fatal): )");
    return is_specific(line) && has_words(line->text, start);
  };
  if (!whole && std::ranges::none_of(std::span(lines).first(lines_of_an_ending), is_verdict)) return false;
  for (const auto* line : lines) {
    if (!whole && !is_specific(line)) continue;
    identity.add(stable_message(line->text), is_specific(line) ? Identity::Kind::error : Identity::Kind::description);
  }
  return true;
}

}  // namespace mergebot
