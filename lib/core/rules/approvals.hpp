#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/rules/facts.hpp"

namespace mergebot {

enum class ApprovalFlaw { not_an_approver, own_pull, reverted, other_change };

struct UncountedApproval {
  Review review;
  ApprovalFlaw flaw = ApprovalFlaw::not_an_approver;
};

/// Where a PR's reviews stand under one rule.
struct Approvals {
  Strings counted;
  std::vector<UncountedApproval> uncounted;
  std::vector<Review> objections;  // the requests for changes that block
  int lacking = 0;                 // how many more approvals the rule needs
  bool lacks_writer = false;       // the rule needs no review, and so serves only a commenter with write access

  [[nodiscard]] bool enough() const { return lacking == 0 && !lacks_writer; }
  [[nodiscard]] bool pass() const { return enough() && objections.empty(); }
};

/// Each reviewer's latest review that approves or asks for changes, unless a dismissed one came after it.
[[nodiscard]] std::vector<Review> standing_reviews(const std::vector<Review>& oldest_first);

enum class ApproverKind { login, team, role };

/// What an entry of `approved_by` names.
[[nodiscard]] ApproverKind approver_kind(std::string_view entry);

[[nodiscard]] Approvals count_approvals(const Rule& rule, const PullFacts& facts, KeepApprovals keep,
                                        bool commenter_can_write);

}  // namespace mergebot
