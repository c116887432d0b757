#include "core/rules/simulation.hpp"

#include <algorithm>

#include "core/rules/standing.hpp"

namespace mergebot {
namespace {

PullFacts simulated_facts(const Simulation& simulation) {
  PullFacts facts{.files = simulation.files, .people = simulation.people};
  for (const auto& login : simulation.approvers) {
    facts.opinions.push_back({.review = {.reviewer = login, .state = ReviewState::approved}});
  }
  for (const auto& [name, outcome] : simulation.checks) {
    facts.checks.push_back({.name = name, .kind = CheckKind::status, .outcome = outcome});
  }
  return facts;
}

/// Made-up checks have no source and no age, and a rule is asked only about its own mandatory checks.
Settings settings_for_rules_alone(const Settings& settings) {
  return {.merge = {.wait_for = WaitFor::mandatory,
                    .never_skip = settings.merge.never_skip,
                    .coverage = settings.merge.coverage,
                    .allow_no_checks = true}};
}

bool fails_a_mandatory_check(const CheckFindings& checks) {
  return std::ranges::any_of(checks.failures,
                             [](const StoppingFailure& failure) { return failure.mandated_by == MandatedBy::rule; });
}

bool awaits_a_mandatory_check(const CheckFindings& checks) {
  return !checks.missing.empty() || checks.mandatory_unfinished;
}

SimulatedVerdict verdict_path_by_path(const RuleFindings& findings) {
  const auto& wanting = findings.wanting_paths;
  if (!wanting.empty()) {
    const bool covered = std::ranges::none_of(wanting, [](const WantingPaths& each) { return each.choices.empty(); });
    return {.why = covered ? "approval" : "files"};
  }
  if (fails_a_mandatory_check(findings.checks)) return {.why = "checks_failed"};
  if (awaits_a_mandatory_check(findings.checks)) return {.verdict = Readiness::waiting, .why = "checks_pending"};
  return {.verdict = Readiness::ready, .rule = findings.demands.name};
}

}  // namespace

SimulatedVerdict simulate(const Simulation& simulation, const Rules& rules, const Settings& settings) {
  const auto facts = simulated_facts(simulation);
  const auto rules_alone = settings_for_rules_alone(settings);
  const MergeOptions options{.mode = simulation.force ? MergeMode::force : MergeMode::plain};

  if (settings.merge.coverage == Coverage::per_path && !facts.files.empty()) {
    return verdict_path_by_path(apply_rules(rules, facts, rules_alone, options, Instant{}));
  }

  bool covered = false;
  bool reviewed = false;
  bool check_failed = false;
  for (const auto& standing : stand_against(rules, facts, rules_alone.merge, options)) {
    covered = covered || standing.uncovered == 0;
    if (!standing.reviewed()) continue;
    reviewed = true;
    const auto checks = checks_under(*standing.rule, facts, rules_alone, options, Instant{});
    if (fails_a_mandatory_check(checks)) {
      check_failed = true;
    } else if (!awaits_a_mandatory_check(checks)) {
      return {.verdict = Readiness::ready, .rule = standing.rule->name};
    }
  }
  if (check_failed) return {.why = "checks_failed"};
  if (reviewed) return {.verdict = Readiness::waiting, .why = "checks_pending"};
  return {.why = covered ? "approval" : "files"};
}

}  // namespace mergebot
