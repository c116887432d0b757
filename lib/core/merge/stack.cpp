#include "core/merge/stack.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

namespace mergebot {

std::optional<std::string> ghstack_orig_branch(const Pull& pull) {
  static const RE2 head_branch(R"((gh/[^/]+/\d+/)head)");
  std::string prefix;
  if (pull.from_fork || !RE2::FullMatch(pull.head_branch, head_branch, &prefix) || pull.base != prefix + "base") {
    return std::nullopt;
  }
  return prefix + "orig";
}

std::optional<int> ghstack_pull_number(std::string_view commit_message) {
  // ghstack has spelled this line in three ways over the years.
  static const RE2 trailer(R"((?i)pull[ -]request(?:[ -]resolved)?: *\S+/pull/(\d{1,9})\s*)");
  std::optional<int> last;
  for (const auto line : split_lines(commit_message)) {
    if (int number = 0; RE2::FullMatch(line, trailer, &number)) last = number;
  }
  return last;
}

Verdict stack_verdict(Verdict own, const std::vector<LowerVerdict>& lower) {
  for (const auto& [number, verdict] : lower) {
    for (auto blocker : verdict.blockers) {
      const bool said_already = std::ranges::find(own.blockers, blocker) != own.blockers.end();
      const bool of_the_branch = blocker.kind == BlockerKind::base_not_allowed || blocker.kind == BlockerKind::freeze ||
                                 blocker.kind == BlockerKind::paused;
      if (said_already && of_the_branch) continue;
      // Only the closing of the PR itself reads as a cancellation.
      if (blocker.kind == BlockerKind::closed) blocker.kind = BlockerKind::stack;
      blocker.cause = fmt::format("On #{}, below this PR in its stack: {}", number, blocker.cause);
      own.blockers.push_back(std::move(blocker));
    }
    for (const auto& name : verdict.skipped) own.skipped.push_back(fmt::format("{} on #{}", name, number));
    for (const auto& name : verdict.tolerated) own.tolerated.push_back(fmt::format("{} on #{}", name, number));
  }
  std::ranges::stable_sort(own.blockers, {}, &Blocker::passes_with_time);
  return own;
}

}  // namespace mergebot
