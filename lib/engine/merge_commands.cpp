#include "engine/merge_commands.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/markdown.hpp"
#include "core/merge/messages.hpp"
#include "engine/merging.hpp"
#include "engine/outbox.hpp"
#include "store/ci.hpp"
#include "store/merges.hpp"
#include "store/pulls.hpp"

namespace mergebot::engine {
namespace {

/// Never by commit dates, which the author chooses.
bool head_came_after(const Context& context, const Pull& pull, Instant written_at) {
  const auto repo = context.repo.id;
  if (const auto told =
          context.read([&](store::Db& db) { return store::head_arrival(db, repo, pull.number, pull.head); })) {
    return *told > written_at;
  }
  const auto known = context.read([&](store::Db& db) { return store::known_pull(db, repo, pull.number); });
  if (known && known->head == pull.head && known->head_seen_at <= written_at) return false;
  if (const auto suite = context.project().earliest_check_suite(pull.head)) return *suite > written_at;
  const auto statuses = context.read([&](store::Db& db) { return store::ci_report(db, repo, pull.head).statuses; });
  return std::ranges::none_of(statuses, [&](const CommitStatus& status) { return status.created_at <= written_at; });
}

bool has_two_words(std::string_view reason) { return contains(trim(one_line(reason)), " "); }

MergeRequested request_for(const Context& context, const Invocation& invocation, const MergeCommand& command) {
  const int number = context.task.number;
  // Asked before the PR is read: a PR that has landed is open until the bot has closed it.
  const bool closed_since_landing = context.write([&](const Transaction& tx) {
    const auto before = store::merge_of(tx.db, tx.repo, number);
    return before && before->phase == Phase::merged && !tx.has_scheduled(close_pull_task, number);
  });
  const auto situation = read_situation(context, number);
  MergeOptions options{.mode = command.mode, .commenter_can_write = invocation.commenter.role >= Role::write};
  if (command.mode == MergeMode::ignore_current) {
    for (const auto& layer : situation.layers) {
      for (auto& name : ignorable_failures(layer.facts, *situation.policy)) {
        if (!includes(options.ignored, name)) options.ignored.push_back(std::move(name));
      }
    }
  }
  auto verdict = judge(situation, options, context.now()).verdict;
  for (const auto& layer : situation.layers) {
    if (!situation.pull().open) break;
    if (auto blocker = outdated(context, invocation.remark, layer.facts.pull))
      verdict.blockers.insert(verdict.blockers.begin(), *blocker);
  }
  return {.merge = {.pulls = situation.pinned(),
                    .target = situation.target,
                    .requester = invocation.commenter.login,
                    .options = std::move(options),
                    .reason = command.reason},
          .verdict = std::move(verdict),
          .reopened = closed_since_landing && situation.pull().open};
}

void finish_with(Context& context, const Invocation& invocation, const MergeEvent& event) {
  context.finish([&](const Transaction& tx) {
    answer(tx, invocation, transition(context, tx, context.task.number, event).effects);
  });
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
      !context.read([&](store::Db& db) { return store::is_own_rebase(db, context.repo.id, pull.number, pull.head); });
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
  if (command.rebase) {
    return refuse(context, invocation,
                  messages::merge_failed("This release cannot rebase yet. Rebase by hand, or merge without `-r`."));
  }
  finish_with(context, invocation, request_for(context, invocation, command));
}

void observe_merge(Context& context, const Invocation& invocation, const MergeCommand& command) {
  const auto request = request_for(context, invocation, command);
  const auto detail = fmt::format("{} at {}\n{}", name_of(request.verdict.readiness()), request.merge.pulls.back().head,
                                  describe_blockers(request.verdict.blockers, context.handle()));
  context.finish([&](const Transaction& tx) {
    emit(tx, context.task.number, {Audit{invocation.commenter.login, "observed", std::string(trim(detail))}});
  });
}

void run_cancel(Context& context, const Invocation& invocation) {
  finish_with(context, invocation, CancelRequested{invocation.commenter.login});
}

void run_status(Context& context, const Invocation& invocation) {
  const auto situation = read_situation(context, context.task.number);
  const auto merge = merge_of(context, context.task.number);
  const auto options = merge && merge->active()
                           ? merge->options
                           : MergeOptions{.commenter_can_write = invocation.commenter.role >= Role::write};
  reply(context, invocation,
        messages::status(merge, judge(situation, options, context.now()).verdict, situation.pull().head,
                         context.handle()));
}

}  // namespace mergebot::engine
