#include "core/rules/standing.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "core/rules/path_patterns.hpp"

namespace mergebot {
namespace {

constexpr std::size_t most_choices_for_a_path = 3;

bool serves_author(const Rule& rule, const PullFacts& facts) {
  return rule.authors.empty() || is_named_in(rule.authors, facts.people, facts.pull.author);
}

bool is_withheld(const Rule& rule, const PullFacts& facts) {
  return !rule.authors.empty() && serves_author(rule, facts) &&
         (facts.changers.unknown || facts.changers.from_unknown_base || !strangers_to(rule, facts).empty());
}

auto distance_from_approval(const RuleStanding& standing) {
  const auto& approvals = standing.approvals;
  return std::tuple(!approvals.pass(), !approvals.enough(), approvals.lacking);
}

/// A rule with a check that may never start comes after one whose checks are running, or the merge would be given up
/// at `start_timeout` while it can still pass.
auto distance_from_green(const CheckFindings& checks) {
  return std::tuple(checks.readiness(), !checks.missing.empty(), checks.mandatory_unfinished);
}

void note_approvals(const Approvals& approvals, RuleFindings& findings) {
  for (const auto& login : approvals.counted) {
    if (!includes_ignoring_case(findings.approvers, login)) findings.approvers.push_back(login);
  }
  for (const auto* review : approvals.objections) {
    if (std::ranges::count(findings.objections, review) == 0) findings.objections.push_back(review);
  }
}

void use_rule(const RuleStanding& standing, RuleFindings& findings) {
  const auto& rule = *standing.rule;
  auto& demands = findings.demands;
  demands.name.append(demands.name.empty() ? "" : " + ").append(rule.name);
  for (const auto& name : rule.mandatory_checks) {
    if (!includes(demands.mandatory_checks, name)) demands.mandatory_checks.push_back(name);
  }
  demands.ignore_flaky_failures = demands.ignore_flaky_failures && rule.ignore_flaky_failures;
  note_approvals(standing.approvals, findings);
}

/// Each path takes the closest rule that covers it.
void share_out_paths(const Strings& files, RuleFindings& findings) {
  const auto& ranked = findings.ranked;
  const auto is_approved = [&](const std::vector<std::size_t>& places) {
    return !places.empty() && ranked[places.front()].approvals.enough();
  };
  std::vector<std::vector<std::size_t>> choices(files.size());
  for (std::size_t place = 0; place < ranked.size(); ++place) {
    if (ranked[place].uncovered == files.size()) continue;
    const PathPatterns patterns(ranked[place].rule->patterns);
    bool used = false;
    for (std::size_t file = 0; file < files.size(); ++file) {
      auto& places = choices[file];
      if (places.size() == most_choices_for_a_path || is_approved(places) || !patterns.covers(files[file])) continue;
      used = used || places.empty();
      places.push_back(place);
    }
    if (used) use_rule(ranked[place], findings);
  }
  std::map<std::vector<std::size_t>, Strings> wanting;
  for (std::size_t file = 0; file < files.size(); ++file) {
    if (!is_approved(choices[file])) wanting[choices[file]].push_back(files[file]);
  }
  for (auto& [places, paths] : wanting) findings.wanting_paths.push_back({std::move(paths), places});
}

void ask_owners(const PullFacts& facts, const MergeSettings& settings, RuleFindings& findings) {
  for (const auto& group : facts.ownership.groups) {
    auto approvals = count_approvals(group, facts, settings);
    note_approvals(approvals, findings);
    if (!approvals.enough()) findings.wanting_owners.push_back({&group, std::move(approvals)});
  }
}

}  // namespace

Strings strangers_to(const Rule& rule, const PullFacts& facts) {
  auto logins = facts.changers.logins;
  for (const auto& login : facts.changers.retargeters) {
    if (!includes(logins, login)) logins.push_back(login);
  }
  std::erase_if(logins, [&](const std::string& login) { return is_named_in(rule.authors, facts.people, login); });
  return logins;
}

std::vector<RuleStanding> stand_against(const Rules& rules, const PullFacts& facts, const MergeSettings& settings,
                                        const MergeOptions& options) {
  std::vector<RuleStanding> standings;
  for (const auto& rule : rules) {
    if (!serves_author(rule, facts) || is_withheld(rule, facts)) continue;
    standings.push_back({&rule, PathPatterns(rule.patterns).count_uncovered(facts.files),
                         count_approvals(rule, facts, settings, options.commenter_can_write)});
  }
  return standings;
}

CheckFindings checks_under(const Rule& rule, const PullFacts& facts, const Settings& settings,
                           const MergeOptions& options, Instant now) {
  return judge_checks(facts.checks, rule, settings, options, now, facts.base_checks);
}

RuleFindings apply_rules(const Rules& rules, const PullFacts& facts, const Settings& settings,
                         const MergeOptions& options, Instant now) {
  RuleFindings findings{.per_path = settings.merge.coverage == Coverage::per_path && !facts.files.empty(),
                        .ranked = stand_against(rules, facts, settings.merge, options)};
  for (const auto& rule : rules) {
    if (is_withheld(rule, facts) && PathPatterns(rule.patterns).covers_any(facts.files))
      findings.withheld.push_back(&rule);
  }

  std::map<const Rule*, decltype(distance_from_green({}))> from_green;
  for (const auto& standing : findings.ranked) {
    const bool contends = standing.uncovered == 0 || standing.uncovered < facts.files.size();
    if (findings.ranked.size() > 1 && contends) {
      from_green[standing.rule] = distance_from_green(checks_under(*standing.rule, facts, settings, options, now));
    }
  }
  std::ranges::stable_sort(findings.ranked, {}, [&](const RuleStanding& standing) {
    return std::tuple(findings.per_path ? 0 : standing.uncovered, distance_from_approval(standing),
                      from_green[standing.rule]);
  });

  if (findings.per_path) {
    share_out_paths(facts.files, findings);
  } else if (!findings.ranked.empty()) {
    use_rule(findings.ranked.front(), findings);
  }
  if (settings.merge.code_owners) ask_owners(facts, settings.merge, findings);
  findings.checks = checks_under(findings.demands, facts, settings, options, now);
  return findings;
}

Strings teams_to_read(const Rules& rules, const Strings& files, Coverage coverage) {
  Strings teams;
  for (const auto& rule : rules) {
    Strings unread;
    for (const auto* entries : {&rule.approved_by, &rule.authors}) {
      for (const auto& entry : *entries) {
        if (approver_kind(entry) == ApproverKind::team && !includes_ignoring_case(teams, entry) &&
            !includes_ignoring_case(unread, entry)) {
          unread.push_back(entry);
        }
      }
    }
    if (unread.empty()) continue;
    const PathPatterns patterns(rule.patterns);
    if (coverage == Coverage::per_path ? patterns.covers_any(files) : patterns.covers_all(files)) {
      teams.insert(teams.end(), unread.begin(), unread.end());
    }
  }
  return teams;
}

}  // namespace mergebot
