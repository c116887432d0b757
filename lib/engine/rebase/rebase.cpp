#include "engine/rebase/rebase.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/markdown.hpp"
#include "engine/merging.hpp"
#include "engine/outbox.hpp"
#include "store/pulls.hpp"

namespace mergebot::engine {
namespace {

constexpr Duration longest_head_lag = std::chrono::minutes(2);

/// The author may have pushed on top of it, or over it, since.
bool shows_rebase_was_pushed(const Context& context, const Rebase& rebase, const Pull& pull) {
  const auto& move = rebase.moves.back();
  if (context.read([&](store::Db& db) { return store::head_arrival(db, context.repo.id, move.pull, move.to); })) {
    return true;
  }
  const auto tip = rebase.fork.empty() ? context.project().branch_tip(move.branch).value_or(pull.head) : pull.head;
  return tip == move.to || (context.mirror().fetch({tip}) && context.mirror().is_ancestor(move.to, tip));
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

void confirm_rebase(const Context& context, const Invocation& invocation, store::RecordedRebase& recorded) {
  const auto& rebase = recorded.rebase;
  context.write([&](const Transaction& tx) {
    store::mark_rebase_pushed(tx.db, context.task.id, tx.now);
    recorded.pushed_at = tx.now;
    for (const auto& move : rebase.moves) {
      if (move.pull == 0) continue;
      note_rebased_head(tx, rebase, move, invocation.remark.written_at);
      emit(tx, move.pull,
           {PostComment{messages::rebased(rebase, move, context.pull_url(context.task.number))},
            Audit{invocation.commenter.login, "rebased",
                  fmt::format("from {} to {}, onto {}", move.from, move.to, rebase.onto)}});
    }
  });
}

messages::RebaseRefusal refusal_of_rebase_push(const git::PushResult& result, const Rebase& rebase) {
  if (result.status == git::PushStatus::moved) {
    return {{"Somebody pushed to the branch meanwhile, and that push stands. Look at it, and then ask again."}};
  }
  auto cause = fmt::format("GitHub refused the push: {}.", markdown::code(result.reason, 1000));
  if (result.status == git::PushStatus::needs_workflows) {
    cause += " It brings in changes to workflow files, for which the bot needs the permission \"Workflows: write\".";
  }
  if (rebase.moves.size() > 1) return {{cause}, messages::ByHand::ghstack};
  const bool is_protected = result.status == git::PushStatus::protected_branch;
  return {{cause}, is_protected ? messages::ByHand::merge : messages::ByHand::rebase};
}

}  // namespace

Feature rebase_feature() { return {}; }

std::optional<store::RecordedRebase> resume_rebase(const Context& context, const Invocation& invocation) {
  auto recorded = context.read([&](store::Db& db) { return store::rebase_of_task(db, context.task.id); });
  if (!recorded || recorded->pushed_at) return recorded;
  const auto pull = context.project().pull(context.task.number);
  if (shows_rebase_was_pushed(context, recorded->rebase, pull)) {
    confirm_rebase(context, invocation, *recorded);
    return recorded;
  }
  // The first push may still be on its way, so the same commits are sent again, if the mirror still has them.
  std::vector<Sha> commits;
  for (const auto& move : recorded->rebase.moves) commits.push_back(move.to);
  const bool still_wanted = objections_to_rebasing(context, invocation.remark, pull).empty();
  return still_wanted && context.mirror().fetch(commits) ? recorded : std::nullopt;
}

store::RecordedRebase record_rebase(const Context& context, const Rebase& rebase, const Strings& ignored) {
  context.write(
      [&](const Transaction& tx) { store::save_rebase(tx.db, tx.repo, context.task.id, rebase, ignored, tx.now); });
  return {.rebase = rebase, .ignored = ignored};
}

std::optional<std::string> push_rebase(const Context& context, const Invocation& invocation,
                                       store::RecordedRebase& recorded) {
  if (recorded.pushed_at) return std::nullopt;
  const auto& rebase = recorded.rebase;
  std::vector<git::RefUpdate> updates;
  updates.reserve(rebase.moves.size());
  for (const auto& move : rebase.moves) updates.push_back({"refs/heads/" + move.branch, move.to, move.from});
  const auto result = rebase.fork.empty()
                          ? context.mirror().push(updates)
                          : context.mirror().push_to(remote_of(context.project(), rebase.fork), updates);
  if (result.status != git::PushStatus::pushed) {
    return describe_rebase_refusal(context, refusal_of_rebase_push(result, rebase), rebase.onto);
  }
  confirm_rebase(context, invocation, recorded);
  return std::nullopt;
}

void wait_while_head_lags(const Context& context, const store::RecordedRebase& recorded, int pull, const Sha& head) {
  const auto& moves = recorded.rebase.moves;
  const auto move = std::ranges::find(moves, pull, &BranchMove::pull);
  if (move != moves.end() && head == move->from && context.now() - recorded.pushed_at.value() < longest_head_lag) {
    throw TransientError("GitHub does not show the rebased head yet");
  }
}

std::string describe_rebase_refusal(const Context& context, const messages::RebaseRefusal& refusal,
                                    const std::string& onto) {
  const auto url = fmt::format("{}/{}", context.services.forge.site().url, context.repo.remote.name);
  return messages::rebase_refused(refusal, onto, url, context.task.number);
}

void run_rebase(Context& context, const Invocation& invocation, const RebaseCommand& command) {
  auto recorded = resume_rebase(context, invocation);
  if (!recorded) {
    const auto pull = context.project().pull(context.task.number);
    const auto shared = shared_branches(context);
    const auto onto = command.branch.value_or(default_rebase_target(pull, shared));
    const auto plan = plan_rebase(context, invocation.remark, pull, onto);
    if (const auto* refusal = std::get_if<messages::RebaseRefusal>(&plan)) {
      return refuse(context, invocation, messages::rebase_failed(describe_rebase_refusal(context, *refusal, onto)));
    }
    if (std::holds_alternative<RebaseNotNeeded>(plan)) {
      return reply(context, invocation, messages::rebase_not_needed(onto, real_base(pull, shared), context.handle()));
    }
    recorded = record_rebase(context, std::get<Rebase>(plan), {});
  }
  if (const auto why = push_rebase(context, invocation, *recorded)) {
    return refuse(context, invocation, messages::rebase_failed(*why));
  }
  // The next command may be a merge, which must not pin the old head.
  for (const auto& move : recorded->rebase.moves) {
    if (move.pull != 0) wait_while_head_lags(context, *recorded, move.pull, context.project().pull(move.pull).head);
  }
}

}  // namespace mergebot::engine
