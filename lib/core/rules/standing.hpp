#pragma once

#include <string_view>
#include <vector>

#include "core/checks/check_findings.hpp"
#include "core/rules/approvals.hpp"

namespace mergebot {

/// How near a PR is to passing one rule. It points into the rule and the facts.
struct RuleStanding {
  const Rule* rule = nullptr;
  std::vector<std::string_view> uncovered;
  Approvals approvals;
  CheckFindings checks;

  /// Only checks can still be in the way.
  [[nodiscard]] bool reviewed() const { return uncovered.empty() && approvals.pass(); }
};

[[nodiscard]] RuleStanding stand_against(const Rule& rule, const PullFacts& facts, const Settings& settings,
                                         const MergeOptions& options, Instant now);

/// The closest rule first: one that passes, then one that can pass by waiting. Equals keep their order.
[[nodiscard]] std::vector<RuleStanding> rank_rules(const Rules& rules, const PullFacts& facts, const Settings& settings,
                                                   const MergeOptions& options, Instant now);

/// The "org/team" entries of the rules that cover `files`: the teams that must be read.
[[nodiscard]] Strings teams_to_read(const Rules& rules, const Strings& files);

}  // namespace mergebot
