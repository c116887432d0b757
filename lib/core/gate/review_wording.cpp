#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "base/markdown.hpp"
#include "core/gate/wording.hpp"

namespace mergebot {
namespace {

constexpr std::size_t most_rules_named = 5;
constexpr std::size_t most_people_named = 15;

std::string who_could_approve(const RuleStanding& standing, const PullFacts& facts) {
  Strings choices;
  Strings logins;
  Strings empty_teams;
  for (const auto& entry : standing.rule->approved_by) {
    const auto kind = approver_kind(entry);
    if (kind == ApproverKind::role) {
      choices.push_back(fmt::format("anyone with {} access", markdown::code(entry.substr(entry.find(':') + 1))));
    } else if (kind == ApproverKind::team) {
      // Teams are read only for rules that cover the files.
      const auto members = facts.people.teams.find(entry);
      if (standing.uncovered.empty() && (members == facts.people.teams.end() || members->second.empty())) {
        empty_teams.push_back(entry);
      } else if (choices.size() < most_people_named) {
        choices.push_back("a member of " + markdown::code(entry));
      }
    } else if (!equals_ignoring_case(entry, facts.pull.author) &&
               !includes_ignoring_case(standing.approvals.counted, entry)) {
      logins.push_back(entry);
    }
  }
  if (!logins.empty()) choices.insert(choices.begin(), markdown::code_list(logins, most_people_named));

  auto text = choices.empty() ? ", but it names nobody else who could approve" : " from " + join(choices, " or ");
  if (empty_teams.empty()) return text;
  return fmt::format("{} (empty or unreadable {}: {})", text, empty_teams.size() == 1 ? "team" : "teams",
                     markdown::code_list(empty_teams));
}

std::string approvals_needed(const RuleStanding& standing, const PullFacts& facts) {
  const auto& approvals = standing.approvals;
  if (approvals.lacks_writer) return "needs no approval, but serves only a commenter with write access";
  return fmt::format("needs {}{}",
                     counted_noun(static_cast<std::size_t>(approvals.lacking),
                                  approvals.counted.empty() ? "approval" : "more approval"),
                     who_could_approve(standing, facts));
}

std::string shortfall_of(const RuleStanding& standing, const PullFacts& facts) {
  Strings lacks;
  if (!standing.uncovered.empty()) {
    lacks.push_back("does not cover " + markdown::code_list({standing.uncovered.begin(), standing.uncovered.end()}));
  }
  if (!standing.approvals.enough()) lacks.push_back(approvals_needed(standing, facts));
  return fmt::format("Rule {} {}.", markdown::code(standing.rule->name), join(lacks, ", and "));
}

std::string why_uncounted(const UncountedApproval& approval) {
  switch (approval.flaw) {
    case ApprovalFlaw::own_pull: return "nobody can approve their own PR";
    case ApprovalFlaw::reverted: return "it was given before this PR was reverted";
    case ApprovalFlaw::other_change:
      return fmt::format(
          "the change is no longer the one that was reviewed{} (`merge.keep_approvals`)",
          approval.review.commit.empty() ? "" : " at " + markdown::code(short_sha(approval.review.commit)));
    case ApprovalFlaw::not_an_approver: break;
  }
  return "only a rule's approvers can approve";
}

/// The approvals that count under none of `standings`, a line for each reason.
Strings uncounted_approvals(std::span<const RuleStanding> standings) {
  MapIgnoringCase<const UncountedApproval*> by_reviewer;
  for (const auto& standing : standings) {
    for (const auto& approval : standing.approvals.uncounted) {
      auto& kept = by_reviewer[approval.review.reviewer];
      if (kept == nullptr || kept->flaw == ApprovalFlaw::not_an_approver) kept = &approval;
    }
  }
  for (const auto& standing : standings) {
    for (const auto& login : standing.approvals.counted) by_reviewer.erase(login);
  }
  std::map<std::string, Strings> by_reason;
  for (const auto& [login, approval] : by_reviewer) by_reason[why_uncounted(*approval)].push_back(login);
  Strings lines;
  for (const auto& [reason, logins] : by_reason) {
    lines.push_back(fmt::format("Approval by {} does not count: {}.", markdown::code_list(logins), reason));
  }
  return lines;
}

Blocker files_blocker(std::span<const RuleStanding> ranked, const PullFacts& facts) {
  Strings lines;
  for (const auto& standing : ranked.first(std::min(ranked.size(), most_rules_named))) {
    const bool covers_nothing = standing.uncovered.size() == facts.files.size();
    if (lines.empty() || !covers_nothing) lines.push_back(shortfall_of(standing, facts));
  }
  for (auto& line : uncounted_approvals(ranked.first(1))) lines.push_back(std::move(line));
  return {BlockerKind::files, cause_with_list("No rule covers all the changed files. The closest:", lines),
          "Split the PR so that one rule covers each part, or ask an admin to widen a rule."};
}

Blocker approval_blocker(std::span<const RuleStanding> ranked, const PullFacts& facts) {
  const auto covering = ranked.first(static_cast<std::size_t>(
      std::ranges::count_if(ranked, [](const RuleStanding& standing) { return standing.uncovered.empty(); })));
  Strings lines;
  Strings other_rules;
  for (const auto& standing : covering) {
    if (lines.size() < most_rules_named) {
      lines.push_back(shortfall_of(standing, facts));
    } else {
      other_rules.push_back(standing.rule->name);
    }
  }
  if (!other_rules.empty()) lines.push_back(fmt::format("These would do too: {}.", markdown::code_list(other_rules)));

  // The author may well have counted on a rule that is approved, and have touched a file too many.
  const auto too_narrow = std::ranges::find_if(ranked, [&](const RuleStanding& standing) {
    return standing.approvals.enough() && !standing.approvals.counted.empty() &&
           standing.uncovered.size() < facts.files.size();
  });
  if (too_narrow != ranked.end()) lines.push_back(shortfall_of(*too_narrow, facts));

  for (auto& line : uncounted_approvals(covering)) lines.push_back(std::move(line));
  return {BlockerKind::approval, cause_with_list("The PR lacks the approval that one of these rules asks for:", lines),
          ranked.front().approvals.lacks_writer ? "Ask someone with write access to comment `@bot merge`."
                                                : "Ask one of the approvers for a review."};
}

Blocker objection_blocker(const std::vector<Review>& objections) {
  Strings lines;
  for (const auto& review : objections) lines.push_back(markdown::link(markdown::code(review.reviewer), review.url));
  return {BlockerKind::changes_requested, cause_with_list("Changes were requested by:", lines),
          "Ask them to review again, or ask a maintainer to dismiss the review."};
}

}  // namespace

std::vector<Blocker> review_blockers(const std::vector<RuleStanding>& ranked, const PullFacts& facts) {
  const auto& closest = ranked.front();
  std::vector<Blocker> blockers;
  if (!closest.uncovered.empty()) {
    blockers.push_back(files_blocker(ranked, facts));
  } else if (!closest.approvals.enough()) {
    blockers.push_back(approval_blocker(ranked, facts));
  }
  if (!closest.approvals.objections.empty()) blockers.push_back(objection_blocker(closest.approvals.objections));
  return blockers;
}

}  // namespace mergebot
