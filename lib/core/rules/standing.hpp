#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "core/checks/check_findings.hpp"
#include "core/rules/approvals.hpp"

/// How near a PR is to passing the rules. The results point into the rules and the facts.
namespace mergebot {

struct RuleStanding {
  const Rule* rule = nullptr;
  std::size_t uncovered = 0;  // how many paths; a list for each rule would take files times rules of memory
  Approvals approvals;

  /// Only checks can still be in the way.
  [[nodiscard]] bool reviewed() const { return uncovered == 0 && approvals.pass(); }
};

/// Paths that the same rules would serve, and that none serves yet.
struct WantingPaths {
  Strings paths;
  std::vector<std::size_t> choices;  // the closest few, as places in `ranked`; none if no rule covers them
};

struct WantingOwners {
  const OwnedPaths* group = nullptr;
  Approvals approvals;
};

struct RuleFindings {
  bool per_path = false;
  std::vector<RuleStanding> ranked;   // the rules that serve this PR, the closest first; equals keep their order
  std::vector<const Rule*> withheld;  // those that would, had only its authors changed it
  std::vector<WantingPaths> wanting_paths;
  std::vector<WantingOwners> wanting_owners;
  Rule demands;  // the closest rule or, path by path, the sum of those that are used
  Strings approvers;
  std::vector<const Review*> objections;
  CheckFindings checks;
};

/// The rules that serve this PR, in their own order.
[[nodiscard]] std::vector<RuleStanding> stand_against(const Rules& rules, const PullFacts& facts,
                                                      const MergeSettings& settings, const MergeOptions& options);

[[nodiscard]] CheckFindings checks_under(const Rule& rule, const PullFacts& facts, const Settings& settings,
                                         const MergeOptions& options, Instant now);

/// Chooses rules that pass over those that can pass by waiting, and those over the rest.
[[nodiscard]] RuleFindings apply_rules(const Rules& rules, const PullFacts& facts, const Settings& settings,
                                       const MergeOptions& options, Instant now);

/// Whoever has changed or retargeted the PR and is not among the rule's `authors`.
[[nodiscard]] Strings strangers_to(const Rule& rule, const PullFacts& facts);

/// The "org/team" entries whose members must be read to judge `files`.
[[nodiscard]] Strings teams_to_read(const Rules& rules, const Strings& files, Coverage coverage);

}  // namespace mergebot
