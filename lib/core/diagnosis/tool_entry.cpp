#include "core/diagnosis/tool_entry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>
#include <stdexcept>
#include <utility>

namespace mergebot {
namespace {

template <typename Value>
Value entry_word(const std::map<std::string_view, Value>& words, std::string_view word) {
  const auto found = words.find(word);
  if (found == words.end()) throw std::invalid_argument(fmt::format("`{}` is unknown", word));
  return found->second;
}

LineRule rule_of_role(std::string_view word) {
  using Is = LineRole;
  using Shown = LineRank;
  static const std::map<std::string_view, LineRule> roles{{"test", {Is::test, Shown::test}},
                                                          {"diagnostic", {Is::diagnostic, Shown::compiler}},
                                                          {"lint", {Is::diagnostic, Shown::linter}},
                                                          {"error", {Is::error, Shown::tool}},
                                                          {"exception", {Is::error, Shown::exception}},
                                                          {"crash_site", {Is::crash_site, Shown::test_progress}},
                                                          {"crash", {Is::crash, Shown::crash}},
                                                          {"detail", {Is::detail, Shown::tool}},
                                                          {"aside", {Is::aside, Shown::hint}},
                                                          {"count", {Is::count, Shown::hint}},
                                                          {"cut_short", {Is::cut_short, Shown::crash}},
                                                          {"runner_lost", {Is::runner_lost, Shown::job_ended}},
                                                          {"exit", {Is::exit, Shown::exit_code}},
                                                          {"generic", {Is::generic, Shown::hint}},
                                                          {"noise", {Is::noise}},
                                                          {"annotation", {Is::annotation, Shown::reported}},
                                                          {"rethrow", {Is::rethrow}},
                                                          {"context", {Is::context}},
                                                          {"prefix", {Is::prefix}},
                                                          {"echo", {Is::echo}},
                                                          {"step", {Is::step}}};
  return entry_word(roles, word);
}

LineRank rank_named(std::string_view word) {
  using enum LineRank;
  static const std::map<std::string_view, LineRank> ranks{
      {"job_ended", job_ended}, {"test", test},     {"test_progress", test_progress}, {"compiler", compiler},
      {"crash", crash},         {"linter", linter}, {"build_step", build_step},       {"exception", exception},
      {"tool", tool},           {"hint", hint},     {"cancelled", cancelled},         {"exit_code", exit_code},
      {"never", never}};
  return entry_word(ranks, word);
}

void set_rule_option(LineRule& rule, std::string_view option) {
  static const std::map<std::string_view, bool LineRule::*> flags{
      {"heading", &LineRule::heading}, {"closes", &LineRule::closes}, {"begins", &LineRule::begins},
      {"inside", &LineRule::inside},   {"flush", &LineRule::flush},   {"indented", &LineRule::indented},
      {"repeats", &LineRule::repeats}, {"again", &LineRule::again},   {"wraps", &LineRule::wraps},
      {"tells", &LineRule::tells}};
  const auto parts = split(option, "=");
  if (parts[0] == "under" || parts[0] == "near") {
    rule.needs_heading = parts[0] == "under";
    rule.reach = parts.size() > 1 ? std::stoi(std::string(parts[1])) : LineRule::any_distance;
  } else if (parts[0] == "rank") {
    rule.rank = rank_named(parts.back());
  } else {
    rule.*entry_word(flags, option) = true;
  }
}

void add_entry_line(ToolEntry& entry, std::string_view line) {
  const auto colon = line.find(": ");
  if (colon == std::string_view::npos) throw std::invalid_argument("`: ` is missing");
  const auto words = split(line.substr(0, colon), " ");
  std::string value(line.substr(colon + 2));
  if (words[0] == "order") {
    entry.order = std::stoi(value);
  } else if (words[0] == "command") {
    entry.commands.push_back(std::move(value));
  } else {
    auto& rule = entry.rules.emplace_back(rule_of_role(words[0]));
    rule.regex = std::move(value);
    for (const auto option : std::span(words).subspan(1)) set_rule_option(rule, option);
  }
}

std::vector<ToolEntry> parse_compiled_entries() {
  const std::vector<std::pair<std::string_view, std::string_view>> files{
#include "tools.inc"
  };
  std::vector<ToolEntry> entries;
  entries.reserve(files.size());
  for (const auto& [name, text] : files) entries.push_back(parse_tool_entry(name, text));
  std::ranges::stable_sort(entries, {}, &ToolEntry::order);
  return entries;
}

}  // namespace

ToolEntry parse_tool_entry(std::string_view name, std::string_view text) {
  ToolEntry entry{.name = std::string(name)};
  int number = 0;
  for (const auto line : split_lines(text)) {
    ++number;
    if (trim(line).empty() || line.starts_with('#')) continue;
    try {
      add_entry_line(entry, line);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(fmt::format("{}.tool, line {}: {}", name, number, error.what()));
    }
  }
  return entry;
}

const std::vector<ToolEntry>& tool_entries() {
  static const auto entries = parse_compiled_entries();
  return entries;
}

}  // namespace mergebot
