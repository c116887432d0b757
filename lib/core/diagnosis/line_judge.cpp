#include "core/diagnosis/line_judge.hpp"

#include <algorithm>
#include <tuple>

namespace mergebot {
namespace {

constexpr std::size_t max_heading_bytes = 1000;
constexpr int most_prefixes = 3;

bool drop_indentation(std::string_view& text) {
  const auto size = text.size();
  while (!text.empty() && (text.front() == ' ' || text.front() == '\t')) text.remove_prefix(1);
  return text.size() < size;
}

void add_to_scope(std::string& scope, std::string_view part) {
  if (!scope.empty() && !part.empty()) scope += ": ";
  scope += part;
}

}  // namespace

void LineJudge::note_command(std::string_view command) {
  for (const auto tool : tools_run_by(command)) {
    tools_[tool].running = true;
    watch(tool);
  }
}

void LineJudge::watch(std::size_t tool) {
  for (const auto* rule : conditional_rules(tool)) {
    if (std::ranges::find(watched_, rule) == watched_.end()) watched_.push_back(rule);
  }
}

bool LineJudge::has_heading(const KnownRule& rule) const {
  const auto tool = tools_.find(rule.tool);
  return tool != tools_.end() && tool->second.heading_at != 0 && number_ - tool->second.heading_at <= rule.reach;
}

void LineJudge::find_rules(const LogLine& line, std::string_view text, bool indented) {
  found_.clear();
  add_matching_rules(text, found_);
  if (!watched_.empty()) {
    std::erase_if(watched_, [&](const KnownRule* rule) {
      return (rule->needs_heading && !has_heading(*rule)) || (rule->inside && !tools_[rule->tool].running);
    });
    for (const auto* rule : watched_) {
      if (rule->matches(text)) found_.push_back(rule);
    }
  }
  if (found_.empty()) return;
  std::erase_if(found_, [&](const KnownRule* rule) {
    // In a log, only the runner's own error says that it is lost; a test may print the same words.
    return (indented ? rule->flush : rule->indented) || (rule->needs_heading && !has_heading(*rule)) ||
           (line.stamped && rule->role == LineRole::annotation) ||
           (line.stamped && !line.flagged && rule->role == LineRole::runner_lost);
  });
  // A tool that is known to be speaking comes before those whose lines merely look the same.
  std::ranges::sort(found_, {}, [&](const KnownRule* rule) {
    const auto tool = tools_.find(rule->tool);
    const bool speaking = tool != tools_.end() && (tool->second.running || has_heading(*rule));
    const int order = tool_entries()[rule->tool].order;
    return std::tuple(rule->role != LineRole::prefix, order, !speaking, rule->place);
  });
}

void LineJudge::follow(const KnownRule& rule, std::string_view text) {
  if (!rule.begins && !rule.heading && !rule.closes) return;
  auto& tool = tools_[rule.tool];
  tool.running = tool.running || rule.begins;
  if (rule.heading) {
    if (!rule.needs_heading) tool.heading.clear();
    // A failure under a heading only keeps it in reach of the next one.
    const bool adds = rule.role == LineRole::context || (!rule.needs_heading && rule.role != LineRole::count);
    if (adds) add_to_scope(tool.heading, rule.captured(text, ""));
    tool.heading_at = number_;
  }
  if (rule.closes || tool.heading.size() > max_heading_bytes) tool.heading_at = 0;
  watch(rule.tool);
}

JudgedLine LineJudge::judge(const LogLine& line) {
  ++number_;
  scope_.clear();
  heading_shown_.clear();
  contexts_.clear();
  auto text = line.text;
  for (int prefixes = 0;; ++prefixes) {
    const bool indented = drop_indentation(text);
    if (text.empty()) return {.number = number_--};
    find_rules(line, text, indented);
    if (found_.empty() || found_.front()->role != LineRole::prefix || prefixes == most_prefixes) break;
    add_to_scope(scope_, found_.front()->captured(text, ""));
    text.remove_prefix(found_.front()->length_matched(text));
  }

  JudgedLine judged{.text = text, .number = number_};
  for (const auto* rule : found_) {
    if (!contexts_.empty() && contexts_.back()->tool == rule->tool) continue;
    if (rule->role == LineRole::context) {
      contexts_.push_back(rule);
      follow(*rule, text);
      continue;
    }
    if (has_heading(*rule)) {
      add_to_scope(scope_, tools_[rule->tool].heading);
      if (rule->needs_heading) heading_shown_ = tools_[rule->tool].heading;
    }
    follow(*rule, text);
    if (rule->role == LineRole::echo) note_command(text);
    judged.rule = rule;
    judged.role = rule->role == LineRole::annotation ? LineRole::error : rule->role;
    break;
  }
  judged.scope = scope_;
  return judged;
}

}  // namespace mergebot
