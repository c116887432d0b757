#include "core/revert/revert.hpp"

#include <fmt/core.h>

#include <ranges>

#include "base/markdown.hpp"

namespace mergebot {
namespace {

/// A PR's title holds 256 characters, and ours quotes another.
constexpr std::size_t longest_quoted_title = 200;
constexpr std::size_t longest_revert_reason = 4000;

std::string who_asked(const RevertOrder& order) {
  return markdown::link(order.requester.empty() ? "the bot" : markdown::code(order.requester), order.link);
}

std::string grounds_of(const RevertOrder& order) {
  return fmt::format("Asked for by {}, with the class {}: {}", who_asked(order), markdown::code(order.classification),
                     markdown::code(inert_line(order.reason, longest_revert_reason), 2 * longest_revert_reason));
}

std::string land_anew(std::string_view branch, const Sha& commit) {
  return "To land the change again, bring it back on a new branch, mend it, and open a new PR:\n\n" +
         steps_by_hand(branch, "reland-" + short_sha(commit), {"git revert -m 1 " + commit});
}

}  // namespace

std::optional<std::string> why_revert_needs_review(const RevertRisks& risks, Duration max_age) {
  Strings causes;
  if (!risks.closed_branch.empty()) {
    causes.push_back(fmt::format("The bot does not write to {}, which is not in `merge.branches`.",
                                 markdown::code(risks.closed_branch)));
  }
  if (!risks.policy_files.empty()) {
    causes.push_back(fmt::format("It changes the rules or settings in {}.", markdown::code_list(risks.policy_files)));
  }
  if (risks.age > max_age) {
    causes.push_back(fmt::format("The landing is older than `merge.revert_max_age`, {}.", format_duration(max_age)));
  }
  return causes.empty() ? std::nullopt : std::optional(join(causes, " "));
}

namespace revert_text {

std::string title(const RevertedPull& pull) {
  const auto number = fmt::format("(#{})", pull.number);
  auto quoted = trim(pull.title);
  if (quoted.ends_with(number)) quoted.remove_suffix(number.size());
  return fmt::format("Revert \"{} {}\"", inert_line(quoted, longest_quoted_title), number);
}

std::string commit_message(const RevertOrder& order, const RevertedPull& pull) {
  auto message = title(pull) + "\n\n";
  for (const auto& commit : std::views::reverse(pull.change.commits)) {
    message += fmt::format("This reverts commit {}.\n", commit);
  }
  if (pull.change.is_merge) message += fmt::format("It was a merge into {}.\n", pull.change.before);
  if (pull.number != order.pull) message += fmt::format("It was stacked on #{}, which is reverted too.\n", order.pull);
  message += fmt::format("\nReason: {}\nClass: {}\n", inert_line(order.reason, longest_revert_reason),
                         one_line(order.classification));
  if (!order.requester.empty()) message += fmt::format("Requested-by: {}\n", one_line(order.requester));
  if (!order.link.empty()) message += fmt::format("Link: {}\n", one_line(order.link));
  return message + fmt::format("Reverted-pull-request: {}\n", one_line(pull.url));
}

std::string audit_detail(const RevertOrder& order, std::string_view what) {
  return fmt::format("{}; class: {}; reason: {}", what, order.classification,
                     shorten(one_line(order.reason), longest_revert_reason));
}

std::string description(const RevertOrder& order, const std::vector<RevertedPull>& pulls, std::string_view why_review) {
  std::string text;
  for (const auto& pull : pulls) {
    text += fmt::format("- Reverts #{}, which landed as {}.\n", pull.number, pull.change.commits.back());
  }
  return fmt::format("{}\n{}\n\nThis revert needs a review. {}", text, grounds_of(order), why_review);
}

std::string by_hand(std::string_view branch, const std::vector<RevertedPull>& pulls) {
  const auto commands =
      mapped(pulls, [](const RevertedPull& pull) { return "git revert " + pull.change.git_arguments(); });
  return "To revert it by hand, run this, resolve any conflicts, and open a PR:\n\n" +
         steps_by_hand(branch, fmt::format("revert-{}", pulls.back().number), commands);
}

std::string conflict(std::string_view branch, int pull, const Strings& files, const Strings& later) {
  auto text = fmt::format("Nothing was reverted: undoing #{} on {} conflicts in {}.", pull, markdown::code(branch),
                          markdown::code_list(files, 30));
  if (later.empty()) return text;
  return fmt::format("{}\n\nChanged there since, newest first, by {}. Reverting those first may clear the way.", text,
                     join(later, ", "));
}

std::string done(const RevertOrder& order, int pull, std::string_view author, std::string_view branch,
                 const Sha& commit) {
  const auto along = pull == order.pull ? "" : fmt::format(", along with #{} below it in its stack", order.pull);
  return fmt::format("This PR was reverted on {} by {}{}, @{}.\n\n{}", markdown::code(branch), commit, along, author,
                     grounds_of(order));
}

std::string reopened(std::string_view handle) {
  return fmt::format("It is open again. Push a fix, have it approved again, and comment `@{} merge` to land it anew.",
                     handle);
}

std::string stays_merged(std::string_view branch, const Sha& commit) {
  return "The forge cannot reopen a PR that it shows as merged. " + land_anew(branch, commit);
}

std::string stays_closed(std::string_view refusal, std::string_view branch, const Sha& commit) {
  return fmt::format(
      "The forge would not reopen it: {}\n\nThat happens when its branch or its base was deleted, or its branch was "
      "force-pushed, after it closed. If you put the branch back as it was, you can reopen it. {}",
      markdown::code(refusal, 1000), land_anew(branch, commit));
}

std::string done_already(const Sha& commit, const std::optional<RevertOrder>& first) {
  const auto text = fmt::format("This PR was already reverted by {}, and has not landed since.", commit);
  return first ? fmt::format("{}\n\n{}", text, grounds_of(*first)) : text;
}

std::string done_by_hand(std::string_view branch, const Sha& commit, std::optional<int> pull) {
  return fmt::format(
      "Nothing was reverted: this PR was already reverted by {}{}, and what it brought is already gone from {}. If the "
      "fault is still there, look for another cause.",
      commit, pull ? fmt::format(" in #{}", *pull) : "", markdown::code(branch));
}

std::string proposed(int number, std::string_view why_review) {
  return fmt::format("Opened #{} to revert this PR, which stays in until that one is approved and merged. {}", number,
                     why_review);
}

}  // namespace revert_text
}  // namespace mergebot
