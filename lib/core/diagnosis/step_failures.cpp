#include "core/diagnosis/step_failures.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/diagnosis/signatures.hpp"

namespace mergebot {
namespace {

constexpr std::size_t max_remembered_lines = 20'000;

bool is_exact(LineRole role) { return role == LineRole::test || role == LineRole::diagnostic; }
bool names_a_failure(LineRole role) { return role <= LineRole::crash_site; }
bool gives_signature(LineRole role) { return role <= LineRole::aside; }

std::string signature_of(const JudgedLine& line) {
  auto text = line.rule == nullptr ? std::string(line.text) : line.rule->captured(line.text, line.text);
  if (!line.scope.empty()) text = std::string(line.scope) + (text.empty() ? "" : ": ") + text;
  if (text.empty()) text = line.text;
  return is_exact(line.role) ? stable_name(text) : stable_message(text);
}

}  // namespace

std::int64_t StepFailures::Finding::times() const {
  std::int64_t most = 0;
  for (const auto& [form, count] : times_by_rule) most = std::max(most, count);
  return most;
}

void StepFailures::take(const JudgedLine& line) {
  const bool tells = line.rule != nullptr && line.rule->tells;
  const bool is_news = (gives_signature(line.role) || tells) && record(line);
  const bool wraps = line.rule != nullptr && line.rule->wraps;
  if (names_a_failure(line.role) && !wraps) ++named_lines_;
  named_exactly_ = named_exactly_ || is_exact(line.role);
  if (line.role == LineRole::crash && crashed_at_ == 0) crashed_at_ = line.number;
  crash_located_ = crash_located_ || line.role == LineRole::crash_site;
  if (line.rule == nullptr) return;

  if (line.rule->begins || line.role == LineRole::test) {
    auto& since = tools_[line.rule->tool].report_since;
    if (since == 0) since = line.number;
  }
  if (line.role == LineRole::count) tools_[line.rule->tool].claimed += line.rule->sum(line.text);
  if (wraps && is_news) note_wrapper(tools_[line.rule->tool]);
  if (line.role == LineRole::count || (wraps && line.role == LineRole::aside)) {
    const auto tool = line.rule->tool;
    const auto is_its_test = [&](const auto& each) {
      return each.second.role == LineRole::test && each.second.rule->tool == tool && !each.second.rule->wraps;
    };
    if (std::ranges::any_of(findings_, is_its_test)) end_report(tools_[tool], line.role == LineRole::count);
    tools_[tool].report_since = 0;
  }
}

bool StepFailures::record(const JudgedLine& line) {
  if (overflowed_) return false;
  const std::hash<std::string_view> hash;
  const auto key = hash(line.text) * 31 + hash(line.scope);
  const auto remembered = finding_of_line_.find(key);
  const bool seen = remembered != finding_of_line_.end();
  auto* finding = seen ? remembered->second : nullptr;
  if (!seen) {
    auto signature = signature_of(line);
    overflowed_ = findings_.size() == Identity::max_failures && !findings_.contains(signature);
    if (overflowed_) return false;
    finding = &findings_[std::move(signature)];
    if (finding_of_line_.size() < max_remembered_lines) finding_of_line_.emplace(key, finding);
  }
  if (finding->times_by_rule.empty() || line.role < finding->role) {
    finding->role = line.role;
    finding->rule = line.rule;
  }
  if (seen && line.rule != nullptr && line.rule->repeats) return false;
  ++finding->times_by_rule[line.rule];
  if (finding->loose_since == 0 && line.role < LineRole::aside) finding->loose_since = line.number;
  return true;
}

/// What a test runner printed between the start of its report and its count is the output of its tests.
void StepFailures::end_report(ToolTally& tool, bool counted) {
  if (tool.report_since == 0) return;
  // The runner has lived to count its failures, so whatever crashed meanwhile was run by a test.
  if (counted && crashed_at_ >= tool.report_since) crashed_at_ = 0;
  for (auto& [signature, finding] : findings_) {
    const bool is_output = finding.role != LineRole::crash && finding.role != LineRole::crash_site;
    if (is_output && finding.loose_since >= tool.report_since) finding.loose_since = 0;
  }
}

/// Some wrappers speak before the output that they wrap and some after it, so each takes a stretch next to it.
void StepFailures::note_wrapper(ToolTally& tool) {
  const bool named_since = std::exchange(tool.named_at_last_wrapper, named_lines_) < named_lines_;
  hidden_ = hidden_ || (tool.wrapper_unexplained && !named_since);
  tool.wrapper_unexplained = tool.wrapper_unexplained || !named_since;
}

std::int64_t StepFailures::named_by(std::size_t tool, bool again) const {
  std::int64_t total = 0;
  for (const auto& [signature, finding] : findings_) {
    std::int64_t most = 0;
    for (const auto& [rule, times] : finding.times_by_rule) {
      if (rule != nullptr && rule->tool == tool && rule->again == again && names_a_failure(rule->role)) {
        most = std::max(most, times);
      }
    }
    total += most;
  }
  return total;
}

bool StepFailures::whole() const {
  if (overflowed_ || hidden_ || (crashed_at_ != 0 && !crash_located_)) return false;
  return std::ranges::all_of(tools_, [&](const auto& each) {
    const ToolTally& tool = each.second;
    return (!tool.wrapper_unexplained || tool.named_at_last_wrapper < named_lines_) &&
           tool.claimed <= std::max(named_by(each.first, false), named_by(each.first, true));
  });
}

bool StepFailures::only_tests() const {
  return std::ranges::all_of(
      findings_, [](const auto& each) { return each.second.role == LineRole::test || each.second.loose_since == 0; });
}

void StepFailures::add_to(Identity& identity) const {
  std::map<std::size_t, bool> named_better;
  for (const auto& [signature, finding] : findings_) {
    bool named = finding.role == LineRole::test || (names_a_failure(finding.role) && finding.loose_since != 0);
    if (finding.rule != nullptr && finding.rule->wraps) named = false;
    if (named && finding.rule != nullptr && finding.rule->again && finding.times_by_rule.size() == 1) {
      const auto tool = finding.rule->tool;
      if (!named_better.contains(tool)) named_better[tool] = named_by(tool, false) >= named_by(tool, true);
      named = !named_better[tool];
    }
    const auto kind = finding.role == LineRole::test ? Identity::Kind::test : Identity::Kind::error;
    identity.add(signature, named ? kind : Identity::Kind::description, finding.times());
  }
}

}  // namespace mergebot
