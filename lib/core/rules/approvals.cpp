#include "core/rules/approvals.hpp"

#include <algorithm>
#include <optional>

namespace mergebot {
namespace {

constexpr std::string_view approver_role_prefix = "role:";

bool is_approver(const Rule& rule, const People& people, std::string_view login) {
  if (rule.approved_by.empty()) return people.role_of(login) >= Role::write;
  return std::ranges::any_of(rule.approved_by, [&](std::string_view entry) {
    const auto kind = approver_kind(entry);
    if (kind == ApproverKind::login) return equals_ignoring_case(entry, login);
    if (kind == ApproverKind::team) return people.in_team(login, entry);
    const auto role = role_named(entry.substr(approver_role_prefix.size()));
    return role && *role >= Role::write && people.role_of(login) >= *role;
  });
}

std::optional<ApprovalFlaw> flaw_in(const Opinion& approval, const Rule& rule, const PullFacts& facts,
                                    KeepApprovals keep) {
  const auto& review = approval.review;
  if (equals_ignoring_case(review.reviewer, facts.pull.author)) return ApprovalFlaw::own_pull;
  if (!is_approver(rule, facts.people, review.reviewer)) return ApprovalFlaw::not_an_approver;

  const bool author_writes = facts.people.role_of(facts.pull.author) >= Role::write;
  if (!author_writes && facts.reverted_at && review.submitted_at <= *facts.reverted_at) return ApprovalFlaw::reverted;

  const bool outlives_changes = keep == KeepApprovals::all || (keep == KeepApprovals::writers && author_writes);
  if (approval.change == ReviewedChange::different && !outlives_changes) return ApprovalFlaw::other_change;
  return std::nullopt;
}

}  // namespace

ApproverKind approver_kind(std::string_view entry) {
  if (lower(entry).starts_with(approver_role_prefix)) return ApproverKind::role;
  return contains(entry, "/") ? ApproverKind::team : ApproverKind::login;
}

Approvals count_approvals(const Rule& rule, const PullFacts& facts, KeepApprovals keep, bool commenter_can_write) {
  Approvals approvals;
  for (const auto& opinion : facts.opinions) {
    const auto& review = opinion.review;
    if (review.state == ReviewState::changes_requested) {
      if (facts.people.role_of(review.reviewer) >= Role::write || is_approver(rule, facts.people, review.reviewer)) {
        approvals.objections.push_back(review);
      }
    } else if (review.state == ReviewState::approved) {
      if (const auto flaw = flaw_in(opinion, rule, facts, keep)) {
        approvals.uncounted.push_back({review, *flaw});
      } else if (!includes_ignoring_case(approvals.counted, review.reviewer)) {
        approvals.counted.push_back(review.reviewer);
      }
    }
  }
  if (rule.approved_by.empty() || rule.min_approvals < 1) {
    approvals.lacks_writer = !commenter_can_write;
  } else {
    approvals.lacking = std::max(0, rule.min_approvals - static_cast<int>(approvals.counted.size()));
  }
  return approvals;
}

std::vector<Review> standing_reviews(const std::vector<Review>& oldest_first) {
  MapIgnoringCase<const Review*> latest;
  for (const auto& review : oldest_first) {
    if (review.state != ReviewState::commented) latest[review.reviewer] = &review;
  }
  std::vector<Review> standing;
  for (const auto& review : oldest_first) {
    const bool takes_a_side = review.state == ReviewState::approved || review.state == ReviewState::changes_requested;
    if (takes_a_side && latest.at(review.reviewer) == &review) standing.push_back(review);
  }
  return standing;
}

}  // namespace mergebot
