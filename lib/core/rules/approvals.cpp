#include "core/rules/approvals.hpp"

#include <algorithm>
#include <optional>

namespace mergebot {
namespace {

constexpr std::string_view approver_role_prefix = "role:";

/// `is_approver` says who may approve, and who may object without write access.
template <typename IsApprover>
Approvals count_opinions(const PullFacts& facts, const MergeSettings& settings, bool writers_only,
                         const IsApprover& is_approver) {
  Approvals approvals;
  for (const auto& opinion : facts.opinions) {
    const auto& review = opinion.review;
    const bool named = is_approver(review.reviewer);
    const bool writes = facts.people.role_of(review.reviewer) >= Role::write;
    if (review.state == ReviewState::changes_requested) {
      if (writes || (named && !writers_only)) approvals.objections.push_back(&review);
      continue;
    }
    auto flaw = flaw_in(opinion, facts, settings);
    if (writers_only && !writes) flaw = ApprovalFlaw::cannot_write;
    if (!named) flaw = ApprovalFlaw::not_an_approver;
    if (flaw) {
      approvals.uncounted.push_back({&review, *flaw});
    } else if (!includes_ignoring_case(approvals.counted, review.reviewer)) {
      approvals.counted.push_back(review.reviewer);
    }
  }
  return approvals;
}

bool came_before_a_revert(const Review& review, const PullFacts& facts) {
  // A change that has landed and can land again was reverted, if not by the bot then by hand.
  const auto spent_at = std::max(facts.reverted_at, facts.changes_nothing ? std::nullopt : facts.landed_at);
  if (!spent_at) return false;
  // Reviews are stamped in whole seconds. Within one, only the review of a new head is known to have come later.
  const Instant its_second = std::chrono::floor<std::chrono::seconds>(*spent_at);
  const bool of_a_later_head = review.commit == facts.pull.head && facts.new_head_seen_at >= its_second;
  return of_a_later_head ? review.submitted_at < its_second : review.submitted_at <= *spent_at;
}

}  // namespace

ApproverKind approver_kind(std::string_view entry) {
  if (lower(entry).starts_with(approver_role_prefix)) return ApproverKind::role;
  if (contains(entry, "@")) return ApproverKind::email;
  return contains(entry, "/") ? ApproverKind::team : ApproverKind::login;
}

bool is_named_in(const Strings& entries, const People& people, std::string_view login) {
  return std::ranges::any_of(entries, [&](std::string_view entry) {
    const auto kind = approver_kind(entry);
    if (kind == ApproverKind::login) return equals_ignoring_case(entry, login);
    if (kind != ApproverKind::role) return people.in_team(login, entry);
    const auto role = role_named(entry.substr(approver_role_prefix.size()));
    return role && *role >= Role::write && people.role_of(login) >= *role;
  });
}

bool would_approve_own_work(std::string_view login, const PullFacts& facts, const MergeSettings& settings) {
  return equals_ignoring_case(login, facts.pull.author) ||
         (!settings.allow_self_approval && includes_ignoring_case(facts.changers.logins, login));
}

std::optional<ApprovalFlaw> flaw_in(const Opinion& approval, const PullFacts& facts, const MergeSettings& settings) {
  const auto& review = approval.review;
  if (equals_ignoring_case(review.reviewer, facts.pull.author)) return ApprovalFlaw::own_pull;
  if (would_approve_own_work(review.reviewer, facts, settings)) return ApprovalFlaw::own_change;
  if (facts.changers.unknown && !settings.allow_self_approval) return ApprovalFlaw::unknown_pusher;
  if (includes_ignoring_case(facts.pull.requested_reviewers, review.reviewer)) return ApprovalFlaw::requested_again;

  const auto keep = settings.keep_approvals;
  const bool author_writes = facts.people.role_of(facts.pull.author) >= Role::write;
  const bool trusts_author = keep != KeepApprovals::same_change && author_writes;
  if (!trusts_author && came_before_a_revert(review, facts)) return ApprovalFlaw::reverted;

  if (trusts_author || keep == KeepApprovals::all) return std::nullopt;
  if (approval.change == ReviewedChange::different) return ApprovalFlaw::other_change;
  if (approval.change == ReviewedChange::unknown_base) return ApprovalFlaw::unknown_base;
  return std::nullopt;
}

Approvals count_approvals(const Rule& rule, const PullFacts& facts, const MergeSettings& settings,
                          bool commenter_can_write) {
  auto approvals = count_opinions(facts, settings, false, [&](const std::string& login) {
    return rule.approved_by.empty() ? facts.people.role_of(login) >= Role::write
                                    : is_named_in(rule.approved_by, facts.people, login);
  });
  if (rule.min_approvals < 1 && !rule.authors.empty()) return approvals;
  if (rule.approved_by.empty() || rule.min_approvals < 1) {
    approvals.lacks_writer = !commenter_can_write;
  } else {
    approvals.lacking = std::max(0, rule.min_approvals - static_cast<int>(approvals.counted.size()));
  }
  return approvals;
}

Approvals count_approvals(const OwnedPaths& group, const PullFacts& facts, const MergeSettings& settings) {
  auto approvals = count_opinions(facts, settings, facts.ownership.needs_write_access, [&](const std::string& login) {
    return is_named_in(group.owners, facts.people, login);
  });
  approvals.lacking = approvals.counted.empty() ? 1 : 0;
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
