#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/revert/landed_change.hpp"

namespace mergebot {

/// Who wants a PR reverted, and why.
struct RevertOrder {
  int pull = 0;
  std::string requester;  // empty for the bot itself
  std::string reason;
  std::string classification;
  std::string link;
};

/// One of the PRs that an order undoes: the one that it names, or one stacked above it.
struct RevertedPull {
  int number = 0;
  std::string title;
  std::string url;
  LandedChange change;
};

struct RevertRisks {
  Strings policy_files;       // that it changes
  std::string closed_branch;  // its branch, if the bot may not merge there
  Duration age{};             // of the landing
};

/// Why a revert has to be reviewed rather than pushed, as a sentence. Nothing if it may be pushed.
[[nodiscard]] std::optional<std::string> why_revert_needs_review(const RevertRisks& risks, Duration max_age);

/// What the bot writes about reverts. Replies are Markdown.
namespace revert_text {

[[nodiscard]] std::string title(const RevertedPull& pull);
[[nodiscard]] std::string commit_message(const RevertOrder& order, const RevertedPull& pull);
[[nodiscard]] std::string audit_detail(const RevertOrder& order, std::string_view what);

// `pulls` are in the order in which they are undone: the top of the stack first.
[[nodiscard]] std::string description(const RevertOrder& order, const std::vector<RevertedPull>& pulls,
                                      std::string_view why_review);
[[nodiscard]] std::string by_hand(std::string_view branch, const std::vector<RevertedPull>& pulls);
/// `later` names PRs and commits, in Markdown.
[[nodiscard]] std::string conflict(std::string_view branch, int pull, const Strings& files, const Strings& later);

[[nodiscard]] std::string done(const RevertOrder& order, int pull, std::string_view author, std::string_view branch,
                               const Sha& commit);
// One of these three follows done().
[[nodiscard]] std::string reopened(std::string_view handle);
[[nodiscard]] std::string stays_merged(std::string_view branch, const Sha& commit);
[[nodiscard]] std::string stays_closed(std::string_view refusal, std::string_view branch, const Sha& commit);

[[nodiscard]] std::string done_already(const Sha& commit, const std::optional<RevertOrder>& first);
[[nodiscard]] std::string done_by_hand(std::string_view branch, const Sha& commit, std::optional<int> pull);
[[nodiscard]] std::string proposed(int number, std::string_view why_review);

}  // namespace revert_text
}  // namespace mergebot
