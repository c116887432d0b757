#include "engine/features/cherry_pick/cherry_pick.hpp"

#include <fmt/core.h>

#include "base/markdown.hpp"
#include "core/cherry_pick/cherry_pick.hpp"
#include "engine/facts/landed.hpp"
#include "engine/landing/proposal.hpp"
#include "engine/landing/proposal_branch.hpp"
#include "engine/repo/outbox.hpp"
#include "engine/repo/remote.hpp"

namespace mergebot::engine {
namespace {

constexpr std::size_t longest_pick_target = 200;

struct Picked {
  Sha head;  // the branch's tip if there was nothing to pick
  Strings conflicts;
};

Picked pick_commits(const BranchPorts& ports, const Pull& pull, const LandedChange& change, const Sha& tip) {
  auto& mirror = ports.mirror;
  auto tree = mirror.commit(tip).tree;
  // Picked one by one, commits can conflict with their own end result.
  if (mirror.is_ancestor(change.commits.back(), tip) ||
      mirror.apply(change.before, tip, change.commits.back()).tree == tree) {
    return {.head = tip};
  }
  Picked picked{.head = tip};
  for (const auto& id : change.commits) {
    auto commit = mirror.commit(id);
    const auto applied = mirror.apply(commit.parents.front(), picked.head, id);
    if (applied.tree.empty()) return {.conflicts = applied.conflicts};
    if (applied.tree == tree) continue;
    if (change.is_merge) {
      // A merge commit's author and message tell of the merging, not of the change.
      const auto author = account_of(ports.members, pull.author);
      commit.author = {author.name, author.email, commit.author.time};
      commit.message = fmt::format("{} (#{})", one_line(pull.title), pull.number);
    }
    tree = applied.tree;
    picked.head = mirror.write_commit({.tree = tree,
                                       .parents = {picked.head},
                                       .author = commit.author,
                                       .committer = ports.repo.signature(ports.repo.now()),
                                       .message = pick_text::commit_message(commit.message, id)});
  }
  return picked;
}

Proposed propose_pick(const BranchPorts& ports, const Invocation& invocation, const CherryPickCommand& command,
                      const Pull& pull, const store::Landing& landing, const Sha& tip) {
  const auto change = find_landed_change(ports, pull, landing);
  if (!change) {
    return {.refusal =
                fmt::format("This PR was merged as {}, but the bot cannot tell which commits "
                            "there are this PR's alone. Carry them over with `git cherry-pick -x`, and open a PR.",
                            landing.commit)};
  }
  if (const auto trunk = fetch_tip(ports.refs, ports.mirror, landing.branch)) {
    if (const auto revert = find_revert_by_hand(ports, pull, landing, *trunk)) {
      return {.refusal = fmt::format("This PR was reverted by {}. Land its change again first.", *revert)};
    }
  }
  const auto onto = markdown::code(command.onto);
  const auto by_hand = pick_text::by_hand(pull.number, command.onto, *change);
  const auto picked = pick_commits(ports, pull, *change, tip);
  if (picked.head.empty()) {
    return {.refusal = fmt::format("On {}, this PR conflicts in {}. If it builds on other PRs, pick those first.\n\n{}",
                                   onto, markdown::code_list(picked.conflicts, 30), by_hand)};
  }
  if (picked.head == tip) {
    return {.refusal = fmt::format("{} already has this PR's change. If it was reverted there, undo that with "
                                   "`git revert`, and open a PR.",
                                   onto)};
  }
  auto proposed = propose(
      ports.landing,
      {.purpose = std::string(store::to_cherry_pick),
       .landed_commit = landing.commit,
       .base = command.onto,
       .head_branch = pick_text::branch_name(pull.number, command.onto),
       .head = picked.head,
       .title = pick_text::title(pull, command.onto),
       .body = pick_text::description(command, pull, *change, invocation.commenter.login, invocation.remark.url)});
  if (!proposed.refusal.empty()) proposed.refusal += "\n\n" + by_hand;
  return proposed;
}

Proposed find_or_propose_pick(const BranchPorts& ports, const Invocation& invocation,
                              const CherryPickCommand& command) {
  Strings causes;
  if (const auto missing = pick_text::missing_fixes(command)) causes.push_back(*missing);
  const bool valid = command.onto.size() <= longest_pick_target && git::valid_ref_name(command.onto);
  const auto tip = valid ? fetch_tip(ports.refs, ports.mirror, command.onto) : std::nullopt;
  if (!tip) {
    causes.push_back(fmt::format("{} is not {}. Check the name after `--onto`.", markdown::code(command.onto),
                                 valid ? "a branch of this repository"
                                       : fmt::format("a valid branch name of up to {} bytes", longest_pick_target)));
  }
  const auto pull = ports.pulls.pull(invocation.number());
  const auto landing = locate_landing(ports, pull);
  if (!landing) {
    causes.emplace_back("This PR has not landed. Merge it first.");
  } else if (!landing->revert_commit.empty()) {
    causes.push_back(fmt::format("This PR was reverted by {}. Land it again first.", landing->revert_commit));
  } else if (landing->branch != ports.repo.remote.default_branch) {
    // The new PR is the bot's, so its real author could approve it. Anybody who can push can "land" on a scratch
    // branch.
    causes.push_back(fmt::format(
        "This PR landed on {}. Only what has landed on the default branch is carried over; open a PR by hand.",
        markdown::code(landing->branch)));
  }
  if (!causes.empty()) return {.refusal = join(causes, "\n\n")};

  if (auto earlier = resume_proposal(ports.landing, store::to_cherry_pick, landing->commit, command.onto))
    return *earlier;
  return propose_pick(ports, invocation, command, pull, *landing, *tip);
}

}  // namespace

Step run_cherry_pick(const BranchPorts& ports, const Invocation& invocation, const CherryPickCommand& command) {
  const auto landed = ports.repo.query(store::latest_landing, invocation.number());
  if (landed && may_be_reverted(ports.repo, *landed)) return invocation.run.wait_a_moment();

  const auto proposed = find_or_propose_pick(ports, invocation, command);
  if (!proposed.refusal.empty())
    return refuse(invocation,
                  fmt::format("Nothing was cherry-picked, @{}. {}", invocation.commenter.login, proposed.refusal));
  const auto& proposal = proposed.proposal;
  const auto onto = markdown::code(command.onto);
  if (!proposed.is_new) {
    return refuse(invocation,
                  fmt::format("#{} is open already to carry this PR to {}. Merge it, or close it and ask again.",
                              proposal.number, onto));
  }
  auto detail = fmt::format("{} onto {} in #{}; class: {}", proposal.landed_commit, command.onto, proposal.number,
                            command.classification);
  if (command.fixes) detail += "; fixes: " + one_line(*command.fixes);
  return invocation.run.done([&](const Transaction& tx) {
    store::number_proposal(tx.db, proposal.id, proposal.number);
    look_at_proposal_branch(tx, proposal.number);
    emit(tx, invocation.number(),
         {Audit{invocation.commenter.login, "cherry_picked", detail},
          PostComment{fmt::format("Opened #{} to carry this PR to {}. It needs a review like any other.",
                                  proposal.number, onto)}});
  });
}

}  // namespace mergebot::engine
