#include "core/merge/commit_text.hpp"

#include <re2/re2.h>

#include <algorithm>

namespace mergebot {

CommitMessage parse_commit_message(std::string_view text) {
  text = trim(text);
  const auto end = std::min(text.find('\n'), text.size());
  return {std::string(trim(text.substr(0, end))), std::string(trim(text.substr(end)))};
}

TrailedBody split_off_trailers(std::string_view body) {
  static const RE2 trailer(R"([\w-]+: .*|\(cherry picked from commit \w+\))");
  const auto gap = body.rfind("\n\n");
  const auto start = gap == std::string_view::npos ? 0 : gap + 2;
  const auto lines = split_lines(body.substr(start));
  if (!std::ranges::all_of(lines, [](std::string_view line) { return RE2::FullMatch(line, trailer); })) {
    return {.text = std::string(body)};
  }
  return {std::string(trim(body.substr(0, start))), Strings(lines.begin(), lines.end())};
}

std::string without_ci_skips(std::string text) {
  static const std::string service = "(?:ci|actions|azp|azurepipelines|azpipelines|travis(?:[ -]?ci)?|appveyor)";
  static const RE2 bracketed(R"((?i)\[(\s*(?:(?:skip|no)[ _-]*)" + service + "|" + service + R"([ _-]*skip)\s*)\])");
  static const RE2 starred(R"((?i)\*\*\*(NO_CI)\*\*\*)");
  static const RE2 trailer(R"((?im)^[ \t]*(skip-checks: *true))");
  for (const auto* marker : {&bracketed, &starred, &trailer}) RE2::GlobalReplace(&text, *marker, R"((\1))");
  return text;
}

bool skips_ci(const std::string& text) { return without_ci_skips(text) != text; }

}  // namespace mergebot
