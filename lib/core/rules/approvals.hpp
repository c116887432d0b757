#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/rules/facts.hpp"

namespace mergebot {

enum class ApprovalFlaw {
  not_an_approver,
  cannot_write,  // a code owner without write access
  own_pull,
  own_change,
  unknown_pusher,
  requested_again,
  reverted,
  other_change,
  unknown_base,
};

struct UncountedApproval {
  const Review* review = nullptr;
  ApprovalFlaw flaw = ApprovalFlaw::not_an_approver;
};

/// Where a PR's reviews stand under one rule. It points into the facts.
struct Approvals {
  Strings counted;
  std::vector<UncountedApproval> uncounted;
  std::vector<const Review*> objections;  // the requests for changes that block
  int lacking = 0;                        // how many more approvals the rule needs
  bool lacks_writer = false;              // the rule needs no review, and so serves only a commenter with write access

  [[nodiscard]] bool enough() const { return lacking == 0 && !lacks_writer; }
  [[nodiscard]] bool pass() const { return enough() && objections.empty(); }
};

/// Each reviewer's latest review that approves or asks for changes, unless a dismissed one came after it.
[[nodiscard]] std::vector<Review> standing_reviews(const std::vector<Review>& oldest_first);

/// Why an approval does not cover what would land, whoever may approve. Nothing if it stands.
[[nodiscard]] std::optional<ApprovalFlaw> flaw_in(const Opinion& approval, const PullFacts& facts,
                                                  const MergeSettings& settings);

/// Whether that person's approval would be one of their own work.
[[nodiscard]] bool would_approve_own_work(std::string_view login, const PullFacts& facts,
                                          const MergeSettings& settings);

enum class ApproverKind { login, team, role, email };

/// What an entry of `approved_by`, or a code owner, names.
[[nodiscard]] ApproverKind approver_kind(std::string_view entry);
[[nodiscard]] bool is_named_in(const Strings& entries, const People& people, std::string_view login);

[[nodiscard]] Approvals count_approvals(const Rule& rule, const PullFacts& facts, const MergeSettings& settings,
                                        bool commenter_can_write);
/// One of the owners is enough.
[[nodiscard]] Approvals count_approvals(const OwnedPaths& group, const PullFacts& facts, const MergeSettings& settings);

}  // namespace mergebot
