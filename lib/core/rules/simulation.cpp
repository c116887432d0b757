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
  return {.merge = {.wait_for = WaitFor::mandatory, .never_skip = settings.merge.never_skip, .allow_no_checks = true}};
}

bool fails_a_mandatory_check(const RuleStanding& standing) {
  return std::ranges::any_of(standing.checks.failures,
                             [](const StoppingFailure& failure) { return failure.mandated_by == MandatedBy::rule; });
}

}  // namespace

SimulatedVerdict simulate(const Simulation& simulation, const Rules& rules, const Settings& settings) {
  const auto facts = simulated_facts(simulation);
  const auto rules_alone = settings_for_rules_alone(settings);
  const MergeOptions options{.mode = simulation.force ? MergeMode::force : MergeMode::plain};

  bool covered = false;
  bool reviewed = false;
  bool check_failed = false;
  for (const auto& rule : rules) {
    const auto standing = stand_against(rule, facts, rules_alone, options, Instant{});
    covered = covered || standing.uncovered.empty();
    if (!standing.reviewed()) continue;
    reviewed = true;
    if (fails_a_mandatory_check(standing)) {
      check_failed = true;
    } else if (standing.checks.missing.empty() && !standing.checks.mandatory_unfinished) {
      return {.verdict = Readiness::ready, .rule = rule.name};
    }
  }
  if (check_failed) return {.why = "checks_failed"};
  if (reviewed) return {.verdict = Readiness::waiting, .why = "checks_pending"};
  return {.why = covered ? "approval" : "files"};
}

}  // namespace mergebot
