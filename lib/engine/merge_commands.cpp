#include "engine/merge_commands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/markdown.hpp"
#include "core/merge/messages.hpp"
#include "engine/diagnosis/investigation.hpp"
#include "engine/labels/labels.hpp"
#include "engine/merging.hpp"
#include "engine/outbox.hpp"
#include "engine/rebase/rebase.hpp"
#include "store/cancels.hpp"
#include "store/ci.hpp"
#include "store/merges.hpp"
#include "store/pulls.hpp"
#include "store/queues.hpp"

namespace mergebot::engine {
namespace {

/// Never by commit dates, which the author chooses.
bool head_came_after(const Context& context, const Pull& pull, Instant written_at) {
  const auto repo = context.repo.id;
  const auto known = context.read([&](store::Db& db) { return store::known_pull(db, repo, pull.number); });
  const bool seen_in_time = known && known->head == pull.head && known->head_seen_at <= written_at;
  if (const auto told =
          context.read([&](store::Db& db) { return store::head_arrival(db, repo, pull.number, pull.head); })) {
    // If another head has come since, this one has been pushed back at a time of which no webhook has told.
    const bool is_back =
        context.read([&](store::Db& db) { return store::has_head_after(db, repo, pull.number, *told); });
    return is_back ? !seen_in_time : *told > written_at;
  }
  if (seen_in_time) return false;
  if (const auto suite = context.project().earliest_check_suite(pull.head)) return *suite > written_at;
  const auto statuses = context.read([&](store::Db& db) { return store::ci_report(db, repo, pull.head).statuses; });
  return std::ranges::none_of(statuses, [&](const CommitStatus& status) { return status.created_at <= written_at; });
}

/// Webhooks come late and out of order, so a command can run after what was meant to undo it.
std::optional<Blocker> overruled(const Context& context, const store::Remark& remark, const PullFacts& facts) {
  const int number = facts.pull.number;
  if (facts.reverted_at && std::chrono::floor<std::chrono::seconds>(*facts.reverted_at) > remark.written_at) {
    return Blocker{BlockerKind::outdated_command,
                   fmt::format("#{} was reverted after the command was written.", number),
                   "Look at why it was reverted before you ask again."};
  }
  const bool cancelled = number == remark.number && context.read([&](store::Db& db) {
    return store::has_cancel_after(db, context.repo.id, number, remark.written_at);
  });
  if (!cancelled) return std::nullopt;
  return Blocker{BlockerKind::outdated_command, "A `cancel` was written after the command, and reached the bot first.",
                 "Ask again if the PR should land after all."};
}

bool has_two_words(std::string_view reason) { return contains(trim(one_line(reason)), " "); }

struct AskedMerge {
  Pull pull;
  MergeRequested request;
};

/// With `ignored`, those checks stand in for the ones that are failing now.
AskedMerge request_for(const Context& context, const Invocation& invocation, const MergeCommand& command,
                       const std::optional<Strings>& ignored = std::nullopt) {
  const int number = context.task.number;
  // Asked before the PR is read: a PR that has landed is open until the bot has closed it.
  const bool closed_since_landing = context.write([&](const Transaction& tx) {
    const auto before = store::merge_of(tx.db, tx.repo, number);
    return before && before->phase == Phase::merged && !tx.has_scheduled(close_pull_task, number);
  });
  auto situation = read_situation(context, number);
  if (command.mode == MergeMode::plain) diagnose_in_line(context, situation);
  MergeOptions options{.mode = command.mode, .commenter_can_write = invocation.commenter.role >= Role::write};
  if (ignored) {
    options.ignored = *ignored;
  } else if (command.mode == MergeMode::ignore_current) {
    for (const auto& layer : situation.layers) {
      // The command may have waited, and its writer cannot have meant what has failed since.
      auto facts = layer.facts;
      for (auto& check : facts.checks) {
        if (check.finished_at > invocation.remark.written_at) check.outcome = Outcome::pending;
      }
      for (auto& name : ignorable_failures(facts, *situation.policy)) {
        if (!includes(options.ignored, name)) options.ignored.push_back(std::move(name));
      }
    }
  }
  auto verdict = judge(situation, options, context.now()).verdict;
  for (const auto& layer : situation.layers) {
    if (!situation.pull().open) break;
    for (const auto& blocker :
         {outdated(context, invocation.remark, layer.facts.pull), overruled(context, invocation.remark, layer.facts)}) {
      if (blocker) verdict.blockers.insert(verdict.blockers.begin(), *blocker);
    }
  }
  return {situation.pull(),
          {.merge = {.pulls = situation.pinned(),
                     .target = situation.target,
                     .requester = invocation.commenter.login,
                     .options = std::move(options),
                     .reason = command.reason},
           .verdict = std::move(verdict),
           .reopened = closed_since_landing && situation.pull().open}};
}

void ask_for_merge(Context& context, const Invocation& invocation, const MergeRequested& request) {
  const auto& merge = request.merge;
  Strings ci_labels;
  if (merge.options.mode != MergeMode::force && request.verdict.readiness() != Readiness::blocked) {
    for (const auto& [label, check] : context.settings().merge.start_ci) ci_labels.push_back(label);
  }
  context.finish([&](const Transaction& tx) {
    const auto decision = transition(context, tx, context.task.number, request);
    answer(tx, invocation, decision.effects);
    if (decision.merge && decision.merge->active() && merge.options.commenter_can_write) {
      credit_labels(tx, context.task.number, merge.pulls.back().head, merge.requester, ci_labels);
    }
  });
}

/// Finishes the task instead, if there is to be no rebase.
std::optional<store::RecordedRebase> prepare_rebase(Context& context, const Invocation& invocation,
                                                    const MergeCommand& command) {
  auto asked = request_for(context, invocation, command);
  const auto shared = shared_branches(context);
  const auto onto = command.rebase_onto.value_or(default_rebase_target(asked.pull, shared));
  auto& verdict = asked.request.verdict;
  if (auto objection = objection_to_merge_target(onto, asked.pull, shared)) {
    verdict.blockers.insert(verdict.blockers.begin(), std::move(*objection));
  }
  if (auto lasting = blockers_despite_rebase(verdict); !lasting.empty()) {
    verdict.blockers = std::move(lasting);
    ask_for_merge(context, invocation, asked.request);
    return std::nullopt;
  }
  auto plan = plan_rebase(context, invocation.remark, asked.pull, onto);
  if (const auto* rebase = std::get_if<Rebase>(&plan)) {
    if (rebase->within_base) return record_rebase(context, *rebase, asked.request.merge.options.ignored);
    plan =
        messages::RebaseRefusal{{"That branch has commits that the PR's base lacks, and they would land with it. "
                                 "Give `-r` the base instead."}};
  }
  if (const auto* refusal = std::get_if<messages::RebaseRefusal>(&plan)) {
    refuse(context, invocation, messages::merge_failed(describe_rebase_refusal(context, *refusal, onto)));
  } else {
    ask_for_merge(context, invocation, asked.request);
  }
  return std::nullopt;
}

void rebase_and_merge(Context& context, const Invocation& invocation, const MergeCommand& command) {
  auto recorded = resume_rebase(context, invocation);
  if (!recorded) recorded = prepare_rebase(context, invocation, command);
  if (!recorded) return;
  if (const auto why = push_rebase(context, invocation, *recorded)) {
    return refuse(context, invocation, messages::merge_failed(*why));
  }
  auto request = request_for(context, invocation, command, recorded->ignored).request;
  auto& blockers = request.verdict.blockers;
  for (const auto& pinned : request.merge.pulls) {
    wait_while_head_lags(context, *recorded, pinned.number, pinned.head);
    const auto move = std::ranges::find(recorded->rebase.moves, pinned.number, &BranchMove::pull);
    if (move == recorded->rebase.moves.end() || move->to == pinned.head) continue;
    blockers.insert(blockers.begin(), {BlockerKind::outdated_command,
                                       fmt::format("The bot rebased #{} to {}, but GitHub gives its head as {}.",
                                                   pinned.number, short_sha(move->to), short_sha(pinned.head)),
                                       "Look at the PR as it is now before you ask again."});
  }
  ask_for_merge(context, invocation, request);
}

}  // namespace

std::optional<Blocker> outdated(const Context& context, const store::Remark& remark, const Pull& pull) {
  const std::string look_again = "Look at the PR as it is now before you ask again.";
  const auto retargets =
      context.read([&](store::Db& db) { return store::base_changes(db, context.repo.id, pull.number); });
  if (!retargets.empty() && retargets.back().time > remark.written_at) {
    return Blocker{
        BlockerKind::outdated_command,
        fmt::format("The base of #{} became {} after the command was written.", pull.number, markdown::code(pull.base)),
        look_again};
  }
  // A review names the commit that its writer saw, which a page left open can make an old one.
  const bool saw_another =
      remark.number == pull.number && !remark.reviewed_commit.empty() && remark.reviewed_commit != pull.head &&
      !context.read([&](store::Db& db) {
        return store::was_rebased_from(db, context.repo.id, pull.number, pull.head, remark.reviewed_commit);
      });
  if (!saw_another && !head_came_after(context, pull, remark.written_at)) return std::nullopt;
  return Blocker{BlockerKind::outdated_command,
                 fmt::format("The head of #{}, {}, is newer than what the command was written about.", pull.number,
                             short_sha(pull.head)),
                 look_again};
}

void run_merge(Context& context, const Invocation& invocation, const MergeCommand& command) {
  if (command.mode == MergeMode::force && !has_two_words(command.reason)) {
    return refuse(context, invocation,
                  messages::merge_failed(fmt::format("A forced merge needs a reason of at least two words, for the "
                                                     "audit log: `@{} merge -f \"why this cannot wait\"`.",
                                                     context.handle())));
  }
  if (command.rebase) return rebase_and_merge(context, invocation, command);
  ask_for_merge(context, invocation, request_for(context, invocation, command).request);
}

void observe_merge(Context& context, const Invocation& invocation, const MergeCommand& command) {
  const auto request = request_for(context, invocation, command).request;
  const auto detail = fmt::format("{} at {}\n{}", name_of(request.verdict.readiness()), request.merge.pulls.back().head,
                                  describe_blockers(request.verdict.blockers, context.handle()));
  context.finish([&](const Transaction& tx) {
    emit(tx, context.task.number, {Audit{invocation.commenter.login, "observed", std::string(trim(detail))}});
  });
}

void run_cancel(Context& context, const Invocation& invocation) {
  const CancelRequested cancel{invocation.commenter.login};
  context.finish([&](const Transaction& tx) {
    store::note_cancel(tx.db, tx.repo, context.task.number, invocation.remark.written_at);
    answer(tx, invocation, transition(context, tx, context.task.number, cancel).effects);
  });
}

void run_status(Context& context, const Invocation& invocation) {
  auto situation = read_situation(context, context.task.number);
  diagnose_in_line(context, situation);
  const auto merge = merge_of(context, context.task.number);
  const auto options = merge && merge->active()
                           ? merge->options
                           : MergeOptions{.commenter_can_write = invocation.commenter.role >= Role::write};
  const auto place =
      context.read([&](store::Db& db) { return store::queue_place(db, context.repo.id, context.task.number); });
  reply(context, invocation,
        messages::status(merge, judge(situation, options, context.now()).verdict, situation.pull().head,
                         context.handle(), place));
}

}  // namespace mergebot::engine
