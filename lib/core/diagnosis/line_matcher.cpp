#include "core/diagnosis/line_matcher.hpp"

#include <fmt/core.h>
#include <re2/re2.h>
#include <re2/set.h>

#include <charconv>
#include <deque>
#include <limits>
#include <span>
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

struct KnownTools {
  KnownTools() {
    for (const auto& entry : tool_entries()) {
      auto& conditional = conditional_of_tool.emplace_back();
      const auto tool = conditional_of_tool.size() - 1;
      for (const auto& command : entry.commands) {
        add(commands, command, entry);
        tool_of_command.push_back(tool);
      }
      for (const auto& rule : entry.rules) {
        const auto& known = rules.emplace_back(KnownRule{rule, tool, rules.size()});
        const auto& regex = regexes.emplace_back(rule.regex, matcher_options(RE2::Latin1, 1));
        if (!regex.ok()) throw std::logic_error(fmt::format("{}.tool: {}", entry.name, regex.error()));
        if (rule.inside || (rule.needs_heading && rule.reach != LineRule::any_distance)) {
          conditional.push_back(&known);
        } else {
          add(lines, rule.regex, entry);
          rule_of_line.push_back(&known);
        }
      }
    }
    if (!lines.Compile() || !commands.Compile()) throw std::logic_error("the tools' patterns are too large");
  }

  static void add(RE2::Set& set, const std::string& regex, const ToolEntry& entry) {
    std::string error;
    if (set.Add(regex, &error) < 0) throw std::logic_error(fmt::format("{}.tool: {}", entry.name, error));
  }

  std::deque<KnownRule> rules;
  std::deque<RE2> regexes;
  RE2::Set lines{matcher_options(RE2::Latin1, 14), RE2::ANCHOR_START};
  std::vector<const KnownRule*> rule_of_line;
  RE2::Set commands{matcher_options(RE2::Latin1, 1), RE2::UNANCHORED};
  std::vector<std::size_t> tool_of_command;
  std::vector<std::vector<const KnownRule*>> conditional_of_tool;
};

const KnownTools& known_tools() {
  static const KnownTools tools;
  return tools;
}

/// The whole match, and then each group.
std::vector<re2::StringPiece> groups_of(const KnownRule& rule, std::string_view line) {
  const auto& regex = known_tools().regexes[rule.place];
  const int count = regex.NumberOfCapturingGroups() + 1;
  std::vector<re2::StringPiece> groups(static_cast<std::size_t>(count));
  regex.Match(as_piece(line), 0, line.size(), RE2::ANCHOR_START, groups.data(), count);
  return groups;
}

}  // namespace

bool KnownRule::matches(std::string_view line) const {
  return known_tools().regexes[place].Match(as_piece(line), 0, line.size(), RE2::ANCHOR_START, nullptr, 0);
}

std::string KnownRule::captured(std::string_view line, std::string_view whole) const {
  const auto groups = groups_of(*this, line);
  Strings parts;
  for (const auto& group : std::span(groups).subspan(1)) {
    if (!group.empty()) parts.emplace_back(group.data(), group.size());
  }
  return groups.size() == 1 ? std::string(whole) : join(parts, ": ");
}

std::int64_t KnownRule::sum(std::string_view line) const {
  const auto groups = groups_of(*this, line);
  std::int64_t total = 0;
  for (const auto& group : std::span(groups).subspan(1)) {
    int number = group.empty() ? 0 : std::numeric_limits<int>::max();  // stays if the text is out of range
    std::from_chars(group.begin(), group.end(), number);
    total += number;
  }
  return total;
}

std::size_t KnownRule::length_matched(std::string_view line) const { return groups_of(*this, line).front().size(); }

void add_matching_rules(std::string_view line, std::vector<const KnownRule*>& rules) {
  const auto& tools = known_tools();
  // Asking which patterns match allocates, and most lines match none.
  std::vector<int> matches;
  if (!tools.lines.Match(as_piece(line), nullptr) || !tools.lines.Match(as_piece(line), &matches)) return;
  for (const int match : matches) rules.push_back(tools.rule_of_line[static_cast<std::size_t>(match)]);
}

const std::vector<const KnownRule*>& conditional_rules(std::size_t tool) {
  return known_tools().conditional_of_tool[tool];
}

std::vector<std::size_t> tools_run_by(std::string_view command) {
  std::vector<int> matches;
  known_tools().commands.Match(as_piece(command), &matches);
  std::vector<std::size_t> tools;
  tools.reserve(matches.size());
  for (const int match : matches) tools.push_back(known_tools().tool_of_command[static_cast<std::size_t>(match)]);
  return tools;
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
