#include "core/rules/standing.hpp"

#include <algorithm>
#include <tuple>

#include "core/rules/path_patterns.hpp"

namespace mergebot {
namespace {

/// A rule with a check that may never start comes after one whose checks are running, or the merge would be given up
/// at `start_timeout` while it can still pass.
auto distance_from_passing(const RuleStanding& standing) {
  const auto& [rule, uncovered, approvals, checks] = standing;
  return std::tuple(uncovered.size(), !approvals.pass(), !approvals.enough(), approvals.lacking, checks.readiness(),
                    !checks.missing.empty(), checks.mandatory_unfinished);
}

}  // namespace

RuleStanding stand_against(const Rule& rule, const PullFacts& facts, const Settings& settings,
                           const MergeOptions& options, Instant now) {
  return {.rule = &rule,
          .uncovered = PathPatterns(rule.patterns).uncovered(facts.files),
          .approvals = count_approvals(rule, facts, settings.merge.keep_approvals, options.commenter_can_write),
          .checks = judge_checks(facts.checks, rule, settings, options, now)};
}

std::vector<RuleStanding> rank_rules(const Rules& rules, const PullFacts& facts, const Settings& settings,
                                     const MergeOptions& options, Instant now) {
  std::vector<RuleStanding> standings;
  standings.reserve(rules.size());
  for (const auto& rule : rules) standings.push_back(stand_against(rule, facts, settings, options, now));
  std::ranges::stable_sort(standings, {}, distance_from_passing);
  return standings;
}

Strings teams_to_read(const Rules& rules, const Strings& files) {
  Strings teams;
  for (const auto& rule : rules) {
    Strings unread;
    for (const auto& entry : rule.approved_by) {
      if (approver_kind(entry) == ApproverKind::team && !includes_ignoring_case(teams, entry) &&
          !includes_ignoring_case(unread, entry)) {
        unread.push_back(entry);
      }
    }
    if (!unread.empty() && PathPatterns(rule.patterns).covers_all(files)) {
      teams.insert(teams.end(), unread.begin(), unread.end());
    }
  }
  return teams;
}

}  // namespace mergebot
