#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/markdown.hpp"
#include "core/gate/wording.hpp"
#include "core/rules/path_patterns.hpp"

namespace mergebot {
namespace {

constexpr std::size_t most_rules_named = 5;
constexpr std::size_t most_people_named = 15;
constexpr std::size_t most_groups_named = 50;
constexpr std::size_t most_paths_of_a_group = 3;

std::string why_uncounted(const UncountedApproval& approval) {
  const auto& commit = approval.review->commit;
  switch (approval.flaw) {
    case ApprovalFlaw::cannot_write: return "a code owner needs write access";
    case ApprovalFlaw::own_pull: return "nobody can approve their own PR";
    case ApprovalFlaw::own_change:
      return "they pushed a change to this PR, and nobody approves their own work (`merge.allow_self_approval`)";
    case ApprovalFlaw::unknown_pusher:
      return "there is no record of who pushed the head, so it may be their own work; the PR's author can mend that by "
             "pushing again, even an empty commit";
    case ApprovalFlaw::requested_again: return "their review has been requested again";
    case ApprovalFlaw::reverted: return "it was given before this change was reverted";
    case ApprovalFlaw::other_change:
      return fmt::format("the change is no longer the one that was reviewed{} (`merge.keep_approvals`)",
                         commit.empty() ? "" : " at " + markdown::code(short_sha(commit)));
    case ApprovalFlaw::unknown_base: return "the PR's base has changed since, and there is no record of what it was";
    case ApprovalFlaw::not_an_approver: break;
  }
  return "they are not among those named above";
}

/// The approvals that count in none of `counts`, a line for each reason. One that serves elsewhere, or may, is not
/// called out for being the wrong person's.
Strings uncounted_approvals(const std::vector<const Approvals*>& counts, bool name_outsiders) {
  MapIgnoringCase<const UncountedApproval*> by_reviewer;
  for (const auto* approvals : counts) {
    for (const auto& approval : approvals->uncounted) {
      if (!name_outsiders && approval.flaw == ApprovalFlaw::not_an_approver) continue;
      auto& kept = by_reviewer[approval.review->reviewer];
      if (kept == nullptr || kept->flaw == ApprovalFlaw::not_an_approver) kept = &approval;
    }
  }
  for (const auto* approvals : counts) {
    for (const auto& login : approvals->counted) by_reviewer.erase(login);
  }
  std::map<std::string, Strings> by_reason;
  for (const auto& [login, approval] : by_reviewer) by_reason[why_uncounted(*approval)].push_back(login);
  return mapped(by_reason, [](const auto& each) {
    return fmt::format("Approval by {} does not count: {}.", markdown::code_list(each.second), each.first);
  });
}

void add_lines(Strings& lines, const Strings& more) { lines.insert(lines.end(), more.begin(), more.end()); }

void keep_first_groups(Strings& lines) {
  if (lines.size() <= most_groups_named) return;
  const auto left_out = lines.size() - most_groups_named;
  lines.resize(most_groups_named);
  lines.push_back(fmt::format("and {} of paths", counted_noun(left_out, "more group")));
}

class ReviewWording {
 public:
  ReviewWording(const RuleFindings& findings, const PullFacts& facts, const MergeSettings& settings)
      : findings_(findings), ranked_(findings.ranked), facts_(facts), settings_(settings) {}

  [[nodiscard]] std::vector<Blocker> blockers() const {
    std::vector<Blocker> found;
    if (findings_.per_path) {
      add_path_blockers(found);
    } else if (ranked_.empty() || ranked_.front().uncovered > 0) {
      found.push_back(files_blocker());
    } else if (!ranked_.front().approvals.enough()) {
      found.push_back(approval_blocker());
    }
    if (!findings_.wanting_owners.empty()) found.push_back(owners_blocker());
    if (!findings_.objections.empty()) found.push_back(objection_blocker());
    return found;
  }

 private:
  [[nodiscard]] std::string who_could_approve(const Strings& entries, const Approvals& approvals) const {
    Strings choices;
    Strings logins;
    Strings empty_teams;
    Strings unknown_emails;
    for (const auto& entry : entries) {
      const auto kind = approver_kind(entry);
      const auto members = facts_.people.teams.find(entry);
      if (kind == ApproverKind::role) {
        choices.push_back(fmt::format("anyone with {} access", markdown::code(entry.substr(entry.find(':') + 1))));
      } else if (members != facts_.people.teams.end() && members->second.empty()) {
        (kind == ApproverKind::email ? unknown_emails : empty_teams).push_back(entry);
      } else if (kind == ApproverKind::team) {
        if (choices.size() < most_people_named) choices.push_back("a member of " + markdown::code(entry));
      } else if (!would_approve_own_work(entry, facts_, settings_) &&
                 !includes_ignoring_case(approvals.counted, entry)) {
        logins.push_back(entry);
      }
    }
    if (!logins.empty()) choices.insert(choices.begin(), markdown::code_list(logins, most_people_named));

    auto text = choices.empty() ? ", but it names nobody else who could approve" : " from " + join(choices, " or ");
    if (!empty_teams.empty()) {
      text += fmt::format(" (empty or unreadable {}: {})", empty_teams.size() == 1 ? "team" : "teams",
                          markdown::code_list(empty_teams));
    }
    if (!unknown_emails.empty()) {
      text += fmt::format(" (no account is known for {}: its owner can show it on their profile)",
                          markdown::code_list(unknown_emails));
    }
    return text;
  }

  [[nodiscard]] std::string approvals_needed(const Strings& entries, const Approvals& approvals) const {
    if (approvals.lacks_writer) return "needs no approval, but serves only a commenter with write access";
    return fmt::format("needs {}{}",
                       counted_noun(static_cast<std::size_t>(approvals.lacking),
                                    approvals.counted.empty() ? "approval" : "more approval"),
                       who_could_approve(entries, approvals));
  }

  [[nodiscard]] std::string shortfall_of(const RuleStanding& standing) const {
    const auto& rule = *standing.rule;
    Strings lacks;
    if (standing.uncovered > 0) {
      const auto paths = PathPatterns(rule.patterns).uncovered(facts_.files);
      lacks.push_back("does not cover " + markdown::code_list({paths.begin(), paths.end()}));
    }
    if (!standing.approvals.enough()) lacks.push_back(approvals_needed(rule.approved_by, standing.approvals));
    return fmt::format("Rule {} {}.", markdown::code(rule.name), join(lacks, ", and "));
  }

  [[nodiscard]] Strings withheld_rules() const {
    Strings lines;
    for (const auto* rule : findings_.withheld) {
      if (lines.size() == most_rules_named) break;
      const auto strangers = strangers_to(*rule, facts_);
      lines.push_back(fmt::format("Rule {} serves only a PR that nobody but its `authors` has changed, and {}.",
                                  markdown::code(rule->name),
                                  strangers.empty() ? "there is no record of who pushed all that this one holds"
                                                    : "this one was changed by " + markdown::code_list(strangers)));
    }
    return lines;
  }

  [[nodiscard]] Blocker files_blocker() const {
    Strings lines;
    for (const auto& standing : ranked_.first(std::min(ranked_.size(), most_rules_named))) {
      if (lines.empty() || standing.uncovered < facts_.files.size()) lines.push_back(shortfall_of(standing));
    }
    const bool several = lines.size() > 1;
    add_lines(lines, withheld_rules());
    if (ranked_.empty()) {
      return {BlockerKind::files, cause_with_list("No rule serves this PR: each is kept for its `authors`.", lines),
              "Ask an admin to add a rule for other people's changes."};
    }
    add_lines(lines, uncounted_approvals({&ranked_.front().approvals}, false));
    return {BlockerKind::files, cause_with_list("No rule covers all the changed files. The closest:", lines),
            fmt::format("Split the PR so that one rule covers each part, or ask an admin to widen a rule{}.",
                        several ? " or to let rules add up (`merge.coverage: per_path`)" : "")};
  }

  [[nodiscard]] Blocker approval_blocker() const {
    Strings lines;
    Strings other_rules;
    std::vector<const Approvals*> counts;
    for (const auto& standing : ranked_) {
      if (standing.uncovered > 0) break;
      counts.push_back(&standing.approvals);
      if (lines.size() < most_rules_named) {
        lines.push_back(shortfall_of(standing));
      } else {
        other_rules.push_back(standing.rule->name);
      }
    }
    if (!other_rules.empty()) lines.push_back(fmt::format("These would do too: {}.", markdown::code_list(other_rules)));

    // The author may well have counted on a rule that is approved, and have touched a file too many.
    const auto too_narrow = std::ranges::find_if(ranked_, [&](const RuleStanding& standing) {
      return standing.approvals.enough() && !standing.approvals.counted.empty() &&
             standing.uncovered < facts_.files.size();
    });
    if (too_narrow != ranked_.end()) lines.push_back(shortfall_of(*too_narrow));

    add_lines(lines, uncounted_approvals(counts, too_narrow == ranked_.end() && !settings_.code_owners));
    add_lines(lines, withheld_rules());
    return {BlockerKind::approval,
            cause_with_list("The PR lacks the approval that one of these rules asks for:", lines),
            step_towards(ranked_.front().approvals)};
  }

  [[nodiscard]] static std::string step_towards(const Approvals& approvals) {
    return approvals.lacks_writer ? "Ask someone with write access to comment `@bot merge`."
                                  : "Ask one of the approvers for a review.";
  }

  void add_path_blockers(std::vector<Blocker>& found) const {
    Strings lines;
    std::vector<const Approvals*> counts;
    for (const auto& wanting : findings_.wanting_paths) {
      if (wanting.choices.empty()) {
        found.push_back(
            {BlockerKind::files,
             cause_with_list(fmt::format("No rule covers {}.", markdown::code_list(wanting.paths)), withheld_rules()),
             "Leave those files out, or ask an admin to add or widen a rule."});
        continue;
      }
      Strings ways;
      for (const auto place : wanting.choices) {
        const auto& standing = ranked_[place];
        counts.push_back(&standing.approvals);
        ways.push_back(fmt::format("rule {} {}", markdown::code(standing.rule->name),
                                   approvals_needed(standing.rule->approved_by, standing.approvals)));
      }
      lines.push_back(
          fmt::format("{}: {}.", markdown::code_list(wanting.paths, most_paths_of_a_group), join(ways, "; or ")));
    }
    if (lines.empty()) return;
    keep_first_groups(lines);
    add_lines(lines, uncounted_approvals(counts, false));
    add_lines(lines, withheld_rules());
    found.push_back({BlockerKind::approval, cause_with_list("Each of these groups of paths lacks an approval:", lines),
                     step_towards(*counts.front())});
  }

  [[nodiscard]] Blocker owners_blocker() const {
    Strings lines;
    std::vector<const Approvals*> counts;
    for (const auto& [group, approvals] : findings_.wanting_owners) {
      counts.push_back(&approvals);
      lines.push_back(fmt::format("{}: {}.", markdown::code_list(group->paths, most_paths_of_a_group),
                                  approvals_needed(group->owners, approvals)));
    }
    keep_first_groups(lines);
    add_lines(lines, uncounted_approvals(counts, false));
    return {BlockerKind::approval,
            cause_with_list(fmt::format("Each of these groups of paths lacks the approval of an owner in {}:",
                                        markdown::code(facts_.ownership.file)),
                            lines),
            "Ask one owner of each for a review."};
  }

  [[nodiscard]] Blocker objection_blocker() const {
    const auto lines = mapped(findings_.objections, [](const Review* review) {
      return markdown::link(markdown::code(review->reviewer), review->url);
    });
    return {BlockerKind::changes_requested, cause_with_list("Changes were requested by:", lines),
            "Ask them to review again, or ask a maintainer to dismiss the review."};
  }

  const RuleFindings& findings_;
  std::span<const RuleStanding> ranked_;
  const PullFacts& facts_;
  const MergeSettings& settings_;
};

}  // namespace

std::vector<Blocker> review_blockers(const RuleFindings& findings, const PullFacts& facts,
                                     const MergeSettings& settings) {
  return ReviewWording(findings, facts, settings).blockers();
}

}  // namespace mergebot
