#include "engine/app/merge_command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <utility>
#include <variant>

#include "core/merge/messages.hpp"
#include "core/merge/patience.hpp"
#include "engine/features/merge/commands.hpp"
#include "engine/features/rebase/rebase.hpp"
#include "engine/repo/inbox.hpp"
#include "engine/repo/merges.hpp"

namespace mergebot::engine {
namespace {

Step refuse_merge(const Invocation& invocation, const std::string& why) {
  return refuse(invocation, messages::merge_refused(merge_of(invocation.run.repo(), invocation.number()), why));
}

bool has_two_words(std::string_view reason) { return contains(trim(one_line(reason)), " "); }

/// Ends the task instead, if there is to be no rebase.
std::variant<store::RecordedRebase, Step> prepare_rebase(const Wiring& wiring, const Invocation& invocation,
                                                         const MergeCommand& command) {
  auto asked = request_for(wiring.branches, invocation, command);
  const auto shared = shared_branches(wiring.facts);
  const auto onto = command.rebase_onto.value_or(default_rebase_target(asked.pull, shared));
  auto& verdict = asked.request.verdict;
  if (auto objection = objection_to_merge_target(onto, asked.pull, shared)) {
    verdict.blockers.insert(verdict.blockers.begin(), std::move(*objection));
  }
  if (auto lasting = blockers_despite_rebase(verdict); !may_start(asked.request.merge.options, {.blockers = lasting})) {
    verdict.blockers = std::move(lasting);
    return ask_for_merge(wiring.branches, invocation, asked.request);
  }

  auto plan = plan_rebase(wiring.facts, invocation.remark, asked.pull, onto);
  if (const auto* rebase = std::get_if<Rebase>(&plan)) {
    if (rebase->within_base)
      return record_rebase(wiring.facts, invocation, *rebase, asked.request.merge.options.ignored);
    plan =
        messages::RebaseRefusal{{"That branch has commits that the PR's base lacks, and they would land with it. "
                                 "Give `-r` the base instead."}};
  }
  const auto* refusal = std::get_if<messages::RebaseRefusal>(&plan);
  if (refusal == nullptr) return ask_for_merge(wiring.branches, invocation, asked.request);
  return refuse_merge(invocation, describe_rebase_refusal(wiring.facts, invocation.number(), *refusal, onto));
}

Step rebase_and_merge(const Wiring& wiring, const Invocation& invocation, const MergeCommand& command) {
  auto recorded = resume_rebase(wiring.facts, invocation);
  if (!recorded) {
    auto prepared = prepare_rebase(wiring, invocation, command);
    if (const auto* ended = std::get_if<Step>(&prepared)) return *ended;
    recorded = std::get<store::RecordedRebase>(std::move(prepared));
  }
  if (const auto why = push_rebase(wiring.facts, invocation, *recorded)) return refuse_merge(invocation, *why);
  const auto& moves = recorded->rebase.moves;
  if (std::ranges::any_of(moves, [&](const BranchMove& move) {
        return move.pull != 0 && head_lags_behind_rebase(wiring.facts, move.pull);
      })) {
    return invocation.run.wait_a_moment();
  }

  auto request = request_for(wiring.branches, invocation, command, recorded->ignored).request;
  auto& blockers = request.verdict.blockers;
  for (const auto& pinned : request.merge.pulls) {
    const auto move = std::ranges::find(moves, pinned.number, &BranchMove::pull);
    if (move == moves.end() || move->to == pinned.head) continue;
    blockers.insert(blockers.begin(),
                    {BlockerKind::outdated_command,
                     fmt::format("The bot rebased #{} to {}, but {} gives its head as {}.", pinned.number,
                                 short_sha(move->to), wiring.repo.forge_name(), short_sha(pinned.head)),
                     "Look at the PR as it is now before you ask again."});
  }
  return ask_for_merge(wiring.branches, invocation, std::move(request));
}

/// Otherwise that `cancel`, which runs beside the other commands, could stop the merge that was asked for after it.
bool follows_a_waiting_cancel(const Repo& repo, const Invocation& invocation) {
  const auto cancel = repo.write([&](const Transaction& tx) { return tx.pending<RunCancel>(invocation.number()); });
  return cancel && *cancel < invocation.run.id();
}

}  // namespace

Step run_merge(const Wiring& wiring, const Invocation& invocation, const MergeCommand& command) {
  if (command.mode == MergeMode::force && !has_two_words(command.reason)) {
    return refuse_merge(invocation, fmt::format("A forced merge needs a reason of at least two words, for the "
                                                "audit log: `@{} merge -f \"why this cannot wait\"`.",
                                                wiring.repo.handle()));
  }
  if (follows_a_waiting_cancel(wiring.repo, invocation) || head_lags_behind_rebase(wiring.facts, invocation.number())) {
    return invocation.run.wait_a_moment();
  }
  if (command.rebase) return rebase_and_merge(wiring, invocation, command);
  return ask_for_merge(wiring.branches, invocation, request_for(wiring.branches, invocation, command).request);
}

}  // namespace mergebot::engine
