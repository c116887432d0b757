#include "engine/features/rebase/rebase.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/markdown.hpp"
#include "core/merge/stack.hpp"
#include "engine/features/rebase/ghstack.hpp"
#include "engine/landing/refusals.hpp"
#include "engine/repo/merges.hpp"
#include "engine/repo/outbox.hpp"
#include "engine/repo/remote.hpp"
#include "store/diagnosis.hpp"
#include "store/pulls.hpp"
#include "store/reviews.hpp"

namespace mergebot::engine {
namespace {

constexpr Duration longest_head_lag = std::chrono::minutes(2);

/// The author may have pushed on top of it, or over it, since.
bool shows_rebase_was_pushed(const FactPorts& ports, const Rebase& rebase, const Pull& pull) {
  const auto& move = rebase.moves.back();
  if (ports.repo.query(store::head_arrival, move.pull, move.to)) {
    return true;
  }
  const auto tip = rebase.fork.empty() ? ports.refs.branch_tip(move.branch).value_or(pull.head) : pull.head;
  return tip == move.to || (ports.mirror.fetch({tip}) && ports.mirror.is_ancestor(move.to, tip));
}

/// A branch can have become protected, or the default, since the rebase was planned.
bool may_still_rewrite(const FactPorts& ports, const Rebase& rebase) {
  return !rebase.fork.empty() || std::ranges::all_of(rebase.moves, [&](const BranchMove& move) {
    const auto branch = ports.refs.branch(move.branch);
    return branch && !why_never_rewritten(move.branch, branch->is_protected, shared_branches(ports));
  });
}

void note_rebased_head(const Transaction& tx, const Rebase& rebase, const BranchMove& move, Instant asked_at) {
  if (rebase.within_base) {
    // The old head was there when the command was written, or the command would have been refused.
    const auto arrival = store::head_arrival(tx.db, tx.repo, move.pull, move.from).value_or(asked_at);
    store::note_own_rebase(tx.db, tx.repo, move.pull, move.to, std::min(arrival, asked_at));
  } else {
    // It brought in commits that nobody has seen in this PR, so it is a push like any other.
    store::note_head_arrival(tx.db, tx.repo, move.pull, move.to, tx.now);
  }
  reconsider(tx, move.pull);
}

void confirm_rebase(const FactPorts& ports, const Invocation& invocation, store::RecordedRebase& recorded) {
  const auto& rebase = recorded.rebase;
  ports.repo.write([&](const Transaction& tx) {
    store::mark_rebase_pushed(tx.db, invocation.run.id(), tx.now);
    recorded.pushed_at = tx.now;
    for (const auto& move : rebase.moves) {
      if (move.pull == 0) continue;
      note_rebased_head(tx, rebase, move, invocation.remark.written_at);
      if (!rebase.within_base) {
        store::note_head_push(tx.db, tx.repo, move.pull,
                              {.after = move.to, .pusher = invocation.commenter.login, .time = tx.now});
      }
      emit(tx, move.pull,
           {PostComment{messages::rebased(rebase, move, ports.repo.pull_url(invocation.number()))},
            Audit{invocation.commenter.login, "rebased",
                  fmt::format("from {} to {}, onto {}", move.from, move.to, rebase.onto)}});
    }
  });
}

messages::RebaseRefusal refusal_of_rebase_push(const Repo& repo, const git::PushResult& result, const Rebase& rebase) {
  if (result.status == git::PushStatus::moved) {
    return {{"Somebody pushed to the branch meanwhile, and that push stands. Look at it, and then ask again."}};
  }
  auto cause = fmt::format("{} refused the push: {}.", repo.forge_name(), markdown::code(result.reason, 1000));
  if (result.status == git::PushStatus::needs_workflows && !rebase.fork.empty()) {
    cause += " It brings in changes to workflow files, and the bot's permission for those does not reach a fork.";
  } else if (result.status != git::PushStatus::protected_branch && rebase.fork.empty()) {
    cause += " " + advice_on(result.causes, repo);
  }
  if (rebase.moves.size() > 1) return {{cause}, messages::ByHand::ghstack};
  const bool is_protected = result.status == git::PushStatus::protected_branch;
  return {{cause}, is_protected ? messages::ByHand::merge : messages::ByHand::rebase};
}

/// A rebase drops what the branch has already, though the revert has taken it out of the base.
bool holds_only_the_reverted_landing(const FactPorts& ports, const Pull& pull, const Sha& tip) {
  const auto landings = ports.repo.query(store::earlier_landings, pull.number, pull.head);
  return std::ranges::any_of(landings, [&](const auto& landing) {
    return !landing.revert_commit.empty() && ports.mirror.is_ancestor(landing.commit, tip) &&
           !ports.mirror.is_ancestor(landing.revert_commit, tip);
  });
}

}  // namespace

RebasePlan plan_rebase(const FactPorts& ports, const store::Remark& remark, const Pull& pull, const std::string& onto) {
  auto causes = objections_to_rebasing(ports, remark, pull);
  const auto base = real_base(pull, shared_branches(ports));
  const auto onto_tip = git::valid_ref_name(onto) ? fetch_tip(ports.refs, ports.mirror, onto) : std::nullopt;
  const auto base_tip = base == onto ? onto_tip : fetch_tip(ports.refs, ports.mirror, base);
  if (!onto_tip) {
    causes.push_back(fmt::format("The repository has no branch {}. Name another with `rebase -b` or `merge -r`.",
                                 markdown::code(onto)));
  } else if (!base_tip) {
    causes.push_back(fmt::format("The PR's base, {}, no longer exists. Give it another.", markdown::code(base)));
  }
  if (onto_tip && holds_only_the_reverted_landing(ports, pull, *onto_tip)) {
    causes.push_back(
        fmt::format("{} holds this PR's earlier landing but not yet its revert, so a rebase would drop that work "
                    "and could leave the branch empty. Wait for it to catch up, or rebase onto {}.",
                    markdown::code(onto), markdown::code(base)));
  }
  // Anybody who can read a repository can open a PR from one of its branches.
  if (!pull.from_fork && ports.members.role_of(remark.author) < Role::write) {
    causes.emplace_back(
        "The PR's branch is in this repository, so rewriting it takes write access. Ask someone who has it.");
  }
  if (!onto_tip || !base_tip || !causes.empty()) return messages::RebaseRefusal{std::move(causes)};
  if (!ports.mirror.fetch({pull.head})) throw TransientError("the PR's head cannot be fetched yet");
  Rebase rebase{.onto = onto, .onto_tip = *onto_tip, .within_base = ports.mirror.is_ancestor(*onto_tip, *base_tip)};
  if (ghstack_orig_branch(pull)) return plan_ghstack_rebase(ports, remark, pull, std::move(rebase));
  return plan_branch_rebase(ports, pull, std::move(rebase), *base_tip);
}

std::optional<store::RecordedRebase> resume_rebase(const FactPorts& ports, const Invocation& invocation) {
  auto recorded = ports.repo.read([&](store::Db& db) { return store::rebase_of_task(db, invocation.run.id()); });
  if (!recorded || recorded->pushed_at) return recorded;
  const auto pull = ports.pulls.pull(invocation.number());
  if (shows_rebase_was_pushed(ports, recorded->rebase, pull)) {
    confirm_rebase(ports, invocation, *recorded);
    return recorded;
  }
  // The first push may still be on its way, so the same commits are sent again, if the mirror still has them.
  const auto commits = mapped(recorded->rebase.moves, &BranchMove::to);
  const bool still_wanted =
      objections_to_rebasing(ports, invocation.remark, pull).empty() && may_still_rewrite(ports, recorded->rebase);
  return still_wanted && ports.mirror.fetch(commits) ? recorded : std::nullopt;
}

store::RecordedRebase record_rebase(const FactPorts& ports, const Invocation& invocation, const Rebase& rebase,
                                    const Strings& ignored) {
  ports.repo.write(
      [&](const Transaction& tx) { store::save_rebase(tx.db, tx.repo, invocation.run.id(), rebase, ignored, tx.now); });
  return {.rebase = rebase, .ignored = ignored};
}

std::optional<std::string> push_rebase(const FactPorts& ports, const Invocation& invocation,
                                       store::RecordedRebase& recorded) {
  if (recorded.pushed_at) return std::nullopt;
  const auto& rebase = recorded.rebase;
  const auto updates = mapped(rebase.moves, [](const BranchMove& move) {
    return git::RefUpdate{"refs/heads/" + move.branch, move.to, move.from};
  });
  const auto result = rebase.fork.empty() ? ports.mirror.push(updates)
                                          : ports.mirror.push_to(remote_of(ports.refs, rebase.fork), updates);
  if (result.status != git::PushStatus::pushed) {
    return describe_rebase_refusal(ports, invocation.number(), refusal_of_rebase_push(ports.repo, result, rebase),
                                   rebase.onto);
  }
  confirm_rebase(ports, invocation, recorded);
  return std::nullopt;
}

bool head_lags_behind_rebase(const FactPorts& ports, int pull) {
  const auto former = ports.repo.query(store::heads_rebased_since, pull, ports.repo.now() - longest_head_lag);
  if (former.empty()) return false;
  const auto shown = ports.pulls.pull(pull);
  return shown.open && includes(former, shown.head);  // a closed PR no longer follows its branch
}

std::string describe_rebase_refusal(const FactPorts& ports, int number, const messages::RebaseRefusal& refusal,
                                    const std::string& onto) {
  return messages::rebase_refused(refusal, onto, ports.repo.url(), number);
}

Step run_rebase(const FactPorts& ports, const Invocation& invocation, const RebaseCommand& command) {
  auto recorded = resume_rebase(ports, invocation);
  if (!recorded) {
    const auto pull = ports.pulls.pull(invocation.number());
    const auto shared = shared_branches(ports);
    const auto onto = command.branch.value_or(default_rebase_target(pull, shared));
    const auto plan = plan_rebase(ports, invocation.remark, pull, onto);
    if (const auto* refusal = std::get_if<messages::RebaseRefusal>(&plan)) {
      return refuse(invocation,
                    messages::rebase_failed(describe_rebase_refusal(ports, invocation.number(), *refusal, onto)));
    }
    if (std::holds_alternative<RebaseNotNeeded>(plan)) {
      return reply(invocation, messages::rebase_not_needed(onto, real_base(pull, shared), ports.repo.handle()));
    }
    recorded = record_rebase(ports, invocation, std::get<Rebase>(plan), {});
  }
  if (const auto why = push_rebase(ports, invocation, *recorded)) {
    return refuse(invocation, messages::rebase_failed(*why));
  }
  return invocation.run.done();
}

}  // namespace mergebot::engine
