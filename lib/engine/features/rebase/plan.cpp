#include "engine/features/rebase/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/markdown.hpp"
#include "engine/facts/landed_below.hpp"
#include "engine/facts/outdated.hpp"
#include "engine/facts/stack.hpp"
#include "engine/features/rebase/replay.hpp"
#include "engine/repo/outbox.hpp"
#include "store/merges.hpp"

namespace mergebot::engine {
namespace {

using messages::ByHand;
using messages::RebaseRefusal;

/// The author's other open PRs that are based on this one's branch.
Strings pulls_stacked_on(const FactPorts& ports, const Pull& pull) {
  Strings numbers;
  for (const auto& above : ports.pulls.open_pulls({.base = pull.head_branch})) {
    if (equals_ignoring_case(above.author, pull.author)) numbers.push_back(fmt::format("#{}", above.number));
  }
  return numbers;
}

std::optional<RebaseRefusal> why_branch_is_off_limits(const FactPorts& ports, const Pull& pull) {
  if (!git::valid_ref_name(pull.head_branch)) {
    return RebaseRefusal{{fmt::format("Git could misread the branch name {}.", markdown::code(pull.head_branch))},
                         ByHand::rebase};
  }
  if (pull.from_fork || pull.head_repo.empty()) {
    const auto shut = why_fork_is_shut(pull);
    if (!shut) return std::nullopt;
    return RebaseRefusal{{*shut}, pull.head_repo.empty() ? ByHand::nothing : ByHand::rebase};
  }
  if (is_ghstack_branch(pull.head_branch)) {
    return RebaseRefusal{{"ghstack made this branch, but the PR is not based on ghstack's `base` branch for it. "
                          "Rewriting this one alone would put ghstack's others out of step."},
                         ByHand::ghstack};
  }
  const auto branch = ports.refs.branch(pull.head_branch);
  if (!branch) return RebaseRefusal{{"The PR's branch has been deleted. Restore it first."}};
  if (auto never = why_never_rewritten(pull.head_branch, branch->is_protected, shared_branches(ports))) {
    return RebaseRefusal{{std::move(*never)}, ByHand::merge};
  }
  if (is_long_lived(ports, pull.head_branch)) {
    return RebaseRefusal{
        {fmt::format("PRs have been merged into {}, so the bot never rewrites it.", markdown::code(pull.head_branch))},
        ByHand::merge};
  }
  const auto above = pulls_stacked_on(ports, pull);
  if (above.empty()) return std::nullopt;
  return RebaseRefusal{
      {fmt::format("Rewriting this branch would strand what is stacked on it: {}.", join(above, ", "))},
      ByHand::plain_stack};
}

}  // namespace

SharedBranches shared_branches(const FactPorts& ports) {
  return {ports.repo.remote.default_branch, ports.repo.settings().trunk.stable_branch,
          ports.repo.settings().merge.branches};
}

Strings objections_to_rebasing(const FactPorts& ports, const store::Remark& remark, const Pull& pull) {
  if (pull.merged) return {fmt::format("#{} is merged. Further changes need a new PR.", pull.number)};
  if (!pull.open) return {fmt::format("#{} is closed. Reopen it first.", pull.number)};
  Strings causes;
  const bool landing = ports.repo.write([&](const Transaction& tx) {
    for (const int asked_on : store::merges_with_pull(tx.db, tx.repo, pull.number)) {
      if (store::merge_of(tx.db, tx.repo, asked_on).value().phase == Phase::landing) return true;
    }
    return is_being_closed(tx, pull.number);
  });
  if (landing) causes.push_back(fmt::format("#{} is landing right now.", pull.number));
  if (const auto stale = outdated(ports, remark, pull)) causes.push_back(stale->cause + " " + stale->next_step);
  return causes;
}

RebasePlan plan_branch_rebase(const FactPorts& ports, const Pull& pull, Rebase rebase, const Sha& base_tip) {
  if (ports.mirror.is_ancestor(rebase.onto_tip, pull.head)) return RebaseNotNeeded{};
  auto off_limits = why_branch_is_off_limits(ports, pull);
  ReplayRequest request{pull.head, base_tip, rebase.onto_tip, ports.repo.signature(ports.repo.now())};
  const auto below = find_landed_below(ports, pull, base_tip);
  if (below.pull != 0 && ports.mirror.is_ancestor(below.commit, rebase.onto_tip)) request.landed_up_to = below.start;
  const auto result = replay_commits(ports.mirror, request);
  if (const auto* failure = std::get_if<RebaseRefusal>(&result)) {
    if (!off_limits) return *failure;
    off_limits->causes.insert(off_limits->causes.end(), failure->causes.begin(), failure->causes.end());
  }
  if (off_limits) return *off_limits;
  const auto& replayed = std::get<Replayed>(result);
  if (pull.from_fork) rebase.fork = pull.head_repo;
  rebase.moves = {{pull.number, pull.head_branch, pull.head, replayed.head}};
  rebase.dropped = replayed.dropped;
  rebase.carried = replayed.carried;
  return rebase;
}

}  // namespace mergebot::engine
