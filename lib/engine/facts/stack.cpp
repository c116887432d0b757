#include "engine/facts/stack.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/markdown.hpp"
#include "core/merge/stack.hpp"
#include "engine/facts/landed.hpp"
#include "engine/repo/remote.hpp"

namespace mergebot::engine {
namespace {

constexpr int tallest_stack = 100;
constexpr int most_closed_pulls_read = 100;

/// The landing that holds this PR's change, if one does.
std::optional<store::Landing> standing_landing(const FactPorts& ports, const Pull& pull, Stack& stack) {
  auto landing = locate_landing(ports, pull);
  if (!landing || landing->pull.head != pull.head || !landing->revert_commit.empty() || landing->astray())
    return std::nullopt;
  stack.in_doubt |= may_be_reverted(ports.repo, *landing);
  return landing;
}

/// Nothing if the number, which comes from a commit message, is not a PR's.
std::optional<Pull> pull_if_any(const FactPorts& ports, int number) {
  try {
    return ports.pulls.pull(number);
  } catch (const forge::Refused& refusal) {
    if (refusal.cause() != forge::Cause::not_found) throw;
    return std::nullopt;
  }
}

Stack broken_stack(Stack stack, std::string cause, std::string next_step) {
  stack.problem = Blocker{BlockerKind::stack, std::move(cause), std::move(next_step)};
  return stack;
}

/// The PR below `upper` whose branch this is: the same author's, or one that the forge has in the same stack.
std::optional<Pull> pull_of_branch(const FactPorts& ports, const std::string& branch, const Pull& upper) {
  auto candidates = ports.pulls.pulls_from_branch(branch);
  std::erase_if(candidates, [&](const Pull& each) {
    if (each.from_fork) return true;
    // Lists need not tell of stacks.
    return !equals_ignoring_case(each.author, upper.author) &&
           (upper.stack == 0 || ports.pulls.pull(each.number).stack != upper.stack);
  });
  if (candidates.empty() || branch == ports.repo.settings().trunk.stable_branch) return std::nullopt;
  if (const auto found = ports.refs.branch(branch); found && found->is_protected) return std::nullopt;
  if (is_long_lived(ports, branch)) return std::nullopt;
  const auto open = std::ranges::find(candidates, true, &Pull::open);
  return open != candidates.end() ? *open : candidates.front();
}

/// Whether `upper` was reviewed and tested on commits that reached the branch of `landed` only after that PR had ended.
bool rests_on_later_commits(const FactPorts& ports, const Pull& upper, const Pull& landed, const std::string& target) {
  const auto branch_tip = fetch_tip(ports.refs, ports.mirror, landed.head_branch);
  if (!branch_tip || *branch_tip == landed.head) return false;
  auto& mirror = ports.mirror;
  if (!mirror.fetch({upper.head, landed.head})) throw TransientError("a head in the stack cannot be fetched yet");
  const auto start = mirror.merge_base(*branch_tip, upper.head);
  if (!start || mirror.is_ancestor(*start, landed.head)) return false;
  const auto target_tip = fetch_tip(ports.refs, ports.mirror, target);
  return !target_tip || !mirror.is_ancestor(*start, *target_tip);
}

std::optional<Sha> revert_by_hand_of(const FactPorts& ports, const Pull& pull, const store::Landing& landing) {
  const auto tip = fetch_tip(ports.refs, ports.mirror, landing.branch);
  return tip ? find_revert_by_hand(ports, pull, landing, *tip) : std::nullopt;
}

Stack plain_stack(const FactPorts& ports, const Pull& top) {
  Stack stack{.pulls = {top}, .target = top.base};
  for (int height = 1; !ports.repo.takes_merges(stack.target); ++height) {
    const auto lower = pull_of_branch(ports, stack.target, top);
    if (!lower) break;
    if (height == tallest_stack || std::ranges::find(stack.pulls, lower->number, &Pull::number) != stack.pulls.end()) {
      return broken_stack({.pulls = {top}, .target = top.base},
                          fmt::format("This stack goes round in a circle, or has more than {} PRs.", tallest_stack),
                          "Merge a PR lower down first, or change a base.");
    }
    if (const auto landing = standing_landing(ports, *lower, stack)) {
      if (const auto revert = revert_by_hand_of(ports, *lower, *landing); revert && !stack.in_doubt) {
        return broken_stack(stack,
                            fmt::format("#{}, below this PR in its stack, was undone by {}.", lower->number, *revert),
                            "Land its change again, or base this PR on another branch.");
      }
      if (rests_on_later_commits(ports, stack.pulls.front(), *lower, landing->branch)) {
        return broken_stack(
            stack,
            fmt::format("{} has moved on since #{} landed, and this PR rests on commits that did not land.",
                        markdown::code(stack.target), lower->number),
            "Open a PR for those commits, or base this PR on another branch.");
      }
      if (stack.landed_below == 0) stack.landed_below = lower->number;
      stack.commit_below = landing->commit;
      stack.target = landing->branch;
    } else if (lower->open) {
      stack.pulls.insert(stack.pulls.begin(), *lower);
      stack.landed_below = 0;
      stack.commit_below.clear();
      stack.target = lower->base;
    } else {
      return broken_stack(stack,
                          fmt::format("#{}, below this PR in its stack, is closed and has not landed.", lower->number),
                          "Reopen it, or base this PR on another branch.");
    }
  }
  return stack;
}

/// The `orig` branch only says which PRs make up the stack. What lands is each PR's own diff, which is what was
/// reviewed.
Stack ghstack_stack(const FactPorts& ports, const Pull& top, const std::string& orig_branch) {
  Stack stack{.pulls = {top}, .target = ports.repo.remote.default_branch};
  const std::string resubmit = "Rebase the stack onto the default branch and run `ghstack` again.";
  const auto orig = ports.refs.branch_tip(orig_branch);
  const auto trunk = ports.refs.branch_tip(stack.target);
  if (!orig || !trunk || !ports.mirror.fetch({*orig, *trunk})) {
    return broken_stack(stack, fmt::format("ghstack's branch {} is missing.", markdown::code(orig_branch)), resubmit);
  }
  const auto commits = ports.mirror.first_parents(*trunk, *orig, tallest_stack + 1, {});
  if (commits.empty() || commits.size() > tallest_stack || ghstack_pull_number(commits.front().message) != top.number) {
    return broken_stack(stack,
                        fmt::format("{} is not a stack of up to {} commits that ends in this PR.",
                                    markdown::code(orig_branch), tallest_stack),
                        resubmit);
  }
  for (auto commit = commits.begin() + 1; commit != commits.end(); ++commit) {
    const auto number = ghstack_pull_number(commit->message);
    const bool repeated = number && std::ranges::find(stack.pulls, *number, &Pull::number) != stack.pulls.end();
    const auto lower = number && !repeated ? pull_if_any(ports, *number) : std::nullopt;
    if (!lower || !ghstack_orig_branch(*lower) || !equals_ignoring_case(lower->author, top.author)) {
      return broken_stack(stack,
                          fmt::format("Commit {} on {} is not one of this author's ghstack PRs.", short_sha(commit->id),
                                      markdown::code(orig_branch)),
                          resubmit);
    }
    if (const auto landing = standing_landing(ports, *lower, stack); landing && landing->branch == stack.target) {
      if (stack.landed_below == 0) stack.landed_below = lower->number;
    } else {
      stack.pulls.insert(stack.pulls.begin(), *lower);
      stack.landed_below = 0;
    }
  }
  return stack;
}

}  // namespace

bool is_long_lived(const FactPorts& ports, const std::string& branch) {
  return ports.repo.query(store::has_landing_on, branch) ||
         std::ranges::any_of(ports.pulls.closed_pulls_into(branch, most_closed_pulls_read), [&](const Pull& pull) {
           const auto landing = find_landing(ports.repo, pull);
           return landing && landing->branch == branch && !landing->astray();
         });
}

Stack find_stack(const FactPorts& ports, const Pull& pull) {
  if (!pull.open) return {.pulls = {pull}, .target = pull.base};
  const auto orig_branch = ghstack_orig_branch(pull);
  return orig_branch ? ghstack_stack(ports, pull, *orig_branch) : plain_stack(ports, pull);
}

}  // namespace mergebot::engine
