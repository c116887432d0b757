#include "engine/rebase/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/errors.hpp"
#include "base/markdown.hpp"
#include "core/merge/stack.hpp"
#include "engine/branches.hpp"
#include "engine/merge_commands.hpp"
#include "engine/outbox.hpp"
#include "engine/rebase/ghstack.hpp"
#include "engine/rebase/replay.hpp"
#include "store/diagnosis.hpp"
#include "store/merges.hpp"

namespace mergebot::engine {
namespace {

using messages::ByHand;
using messages::RebaseRefusal;

/// The author's other open PRs that are based on this one's branch.
Strings pulls_stacked_on(const Context& context, const Pull& pull) {
  Strings numbers;
  for (const auto& above : context.project().open_pulls({.base = pull.head_branch})) {
    if (equals_ignoring_case(above.author, pull.author)) numbers.push_back(fmt::format("#{}", above.number));
  }
  return numbers;
}

std::optional<RebaseRefusal> why_branch_is_off_limits(const Context& context, const Pull& pull) {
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
  const auto branch = context.project().branch(pull.head_branch);
  if (!branch) return RebaseRefusal{{"The PR's branch has been deleted. Restore it first."}};
  if (auto never = why_never_rewritten(pull.head_branch, branch->is_protected, shared_branches(context))) {
    return RebaseRefusal{{std::move(*never)}, ByHand::merge};
  }
  const auto above = pulls_stacked_on(context, pull);
  if (above.empty()) return std::nullopt;
  return RebaseRefusal{
      {fmt::format("Rewriting this branch would strand what is stacked on it: {}.", join(above, ", "))},
      ByHand::plain_stack};
}

RebasePlan plan_branch_rebase(const Context& context, const Pull& pull, Rebase rebase, const Sha& base_tip) {
  if (context.mirror().is_ancestor(rebase.onto_tip, pull.head)) return RebaseNotNeeded{};
  auto off_limits = why_branch_is_off_limits(context, pull);
  const auto result =
      replay_commits(context.mirror(),
                     {pull.head, base_tip, rebase.onto_tip, {context.bot().name, context.bot().email, context.now()}});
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

/// A rebase drops what the branch has already, though the revert has taken it out of the base.
bool holds_only_the_reverted_landing(const Context& context, const Pull& pull, const Sha& tip) {
  const auto landings =
      context.read([&](store::Db& db) { return store::earlier_landings(db, context.repo.id, pull.number, pull.head); });
  return std::ranges::any_of(landings, [&](const auto& landing) {
    return !landing.revert_commit.empty() && context.mirror().is_ancestor(landing.commit, tip) &&
           !context.mirror().is_ancestor(landing.revert_commit, tip);
  });
}

}  // namespace

SharedBranches shared_branches(const Context& context) {
  return {context.repo.remote.default_branch, context.settings().trunk.stable_branch,
          context.settings().merge.branches};
}

Strings objections_to_rebasing(const Context& context, const store::Remark& remark, const Pull& pull) {
  if (pull.merged) return {fmt::format("#{} is merged. Further changes need a new PR.", pull.number)};
  if (!pull.open) return {fmt::format("#{} is closed. Reopen it first.", pull.number)};
  Strings causes;
  const bool landing = context.write([&](const Transaction& tx) {
    for (const int asked_on : store::merges_with_pull(tx.db, tx.repo, pull.number)) {
      if (store::merge_of(tx.db, tx.repo, asked_on).value().phase == Phase::landing) return true;
    }
    return tx.has_scheduled(close_pull_task, pull.number);
  });
  if (landing) causes.push_back(fmt::format("#{} is landing right now.", pull.number));
  if (const auto stale = outdated(context, remark, pull)) causes.push_back(stale->cause + " " + stale->next_step);
  return causes;
}

RebasePlan plan_rebase(const Context& context, const store::Remark& remark, const Pull& pull, const std::string& onto) {
  auto causes = objections_to_rebasing(context, remark, pull);
  const auto base = real_base(pull, shared_branches(context));
  const auto onto_tip = git::valid_ref_name(onto) ? fetch_tip(context, onto) : std::nullopt;
  const auto base_tip = base == onto ? onto_tip : fetch_tip(context, base);
  if (!onto_tip) {
    causes.push_back(fmt::format("The repository has no branch {}. Name another with `rebase -b` or `merge -r`.",
                                 markdown::code(onto)));
  } else if (!base_tip) {
    causes.push_back(fmt::format("The PR's base, {}, no longer exists. Give it another.", markdown::code(base)));
  }
  if (onto_tip && holds_only_the_reverted_landing(context, pull, *onto_tip)) {
    causes.push_back(
        fmt::format("{} holds this PR's earlier landing but not yet its revert, so a rebase would drop that work "
                    "and could leave the branch empty. Wait for it to catch up, or rebase onto {}.",
                    markdown::code(onto), markdown::code(base)));
  }
  // Anybody who can read a repository can open a PR from one of its branches.
  if (!pull.from_fork && context.project().role_of(remark.author) < Role::write) {
    causes.emplace_back(
        "The PR's branch is in this repository, so rewriting it takes write access. Ask someone who has it.");
  }
  if (!onto_tip || !base_tip || !causes.empty()) return RebaseRefusal{std::move(causes)};
  if (!context.mirror().fetch({pull.head})) throw TransientError("the PR's head cannot be fetched yet");
  Rebase rebase{.onto = onto, .onto_tip = *onto_tip, .within_base = context.mirror().is_ancestor(*onto_tip, *base_tip)};
  if (ghstack_orig_branch(pull)) return plan_ghstack_rebase(context, remark, pull, std::move(rebase));
  return plan_branch_rebase(context, pull, std::move(rebase), *base_tip);
}

}  // namespace mergebot::engine
