#include "engine/features/merge/commands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/merge/messages.hpp"
#include "engine/facts/investigation.hpp"
#include "engine/facts/landed.hpp"
#include "engine/facts/outdated.hpp"
#include "engine/facts/reading.hpp"
#include "engine/features/merge/stack_commands.hpp"
#include "engine/repo/merges.hpp"
#include "engine/repo/outbox.hpp"
#include "store/cancels.hpp"
#include "store/merges.hpp"
#include "store/queues.hpp"

namespace mergebot::engine {
namespace {

/// Webhooks come late and out of order, so a command can run after what was meant to undo it.
std::optional<Blocker> overruled_by_revert(const store::Remark& remark, const PullFacts& facts) {
  if (!facts.reverted_at || std::chrono::floor<std::chrono::seconds>(*facts.reverted_at) <= remark.written_at)
    return std::nullopt;
  return Blocker{BlockerKind::outdated_command,
                 fmt::format("#{} was reverted after the command was written.", facts.pull.number),
                 "Look at why it was reverted before you ask again."};
}

/// A reopened PR need not be empty: later commits may have deleted some of what it added.
std::optional<Blocker> landed_already(const BranchPorts& ports, const Situation& situation, const Pull& pull) {
  const auto landing = ports.repo.query(store::latest_landing, pull.number);
  const auto& tip = situation.target_tip;
  if (!landing || landing->pull.head != pull.head || tip.empty() || !still_stands(ports, pull, *landing, tip))
    return std::nullopt;
  return Blocker{BlockerKind::empty_change, fmt::format("#{} has already landed, as {}.", pull.number, landing->commit),
                 "Open a new PR for what is still missing."};
}

store::Spoken when_spoken(const Invocation& invocation) { return {invocation.remark.written_at, invocation.run.id()}; }

}  // namespace

AskedMerge request_for(const BranchPorts& ports, const Invocation& invocation, const MergeCommand& command,
                       const std::optional<Strings>& ignored) {
  const int number = invocation.number();
  // Asked before the PR is read: a PR that has landed is open until the bot has closed it.
  const bool closed_since_landing = ports.repo.write([&](const Transaction& tx) {
    const auto before = store::merge_of(tx.db, tx.repo, number);
    return before && before->phase == Phase::merged && !is_being_closed(tx, number);
  });
  auto situation = read_situation(ports, number);
  if (command.mode == MergeMode::plain) diagnose_in_line(ports, situation);
  MergeOptions options{.mode = command.mode,
                       .commenter_can_write = invocation.commenter.role >= Role::write,
                       .when_ready = command.when_ready};
  options.may_ignore_mandatory =
      holds_right(situation.policy->settings.permissions.ignore_mandatory, invocation.commenter);
  if (ignored) {
    options.ignored = *ignored;
  } else if (command.mode == MergeMode::ignore_current) {
    for (const auto& layer : situation.layers) {
      // The command may have waited, and its writer cannot have meant what has failed since.
      auto facts = layer.facts;
      for (auto& check : facts.checks) {
        if (check.finished_at > invocation.remark.written_at) check.outcome = Outcome::pending;
      }
      for (auto& name : ignorable_failures(facts, *situation.policy, options.may_ignore_mandatory)) {
        if (&layer != &situation.own()) name = named_on_pull(name, facts.pull.number);
        if (!includes(options.ignored, name)) options.ignored.push_back(std::move(name));
      }
    }
  }
  auto verdict = judge(situation, options, ports.repo.now()).verdict;
  for (const auto& layer : situation.layers) {
    if (!situation.pull().open) break;
    for (const auto& blocker :
         {outdated(ports, invocation.remark, layer.facts.pull), overruled_by_revert(invocation.remark, layer.facts),
          landed_already(ports, situation, layer.facts.pull)}) {
      if (blocker) verdict.blockers.insert(verdict.blockers.begin(), *blocker);
    }
  }
  return {situation.pull(),
          {.merge = {.pulls = situation.pinned(),
                     .target = situation.target,
                     .requester = invocation.commenter.login,
                     .options = std::move(options),
                     .reason = command.reason,
                     .priority = command.priority},
           .verdict = std::move(verdict),
           .reopened = closed_since_landing && situation.pull().open}};
}

Step ask_for_merge(const BranchPorts& ports, const Invocation& invocation, MergeRequested request) {
  const auto& merge = request.merge;
  const bool starts_ci = merge.options.mode != MergeMode::force && request.verdict.readiness() != Readiness::blocked;
  const auto ci_labels = starts_ci ? keys_in(ports.repo.settings().merge.start_ci) : Strings{};
  return invocation.run.done([&](const Transaction& tx) {
    // Only here, since a `cancel` runs beside the other commands.
    if (std::ranges::any_of(merge.pulls, [&](const PinnedPull& pull) {
          return store::has_cancel_after(tx.db, tx.repo, pull.number, when_spoken(invocation));
        })) {
      auto& blockers = request.verdict.blockers;
      blockers.insert(blockers.begin(), {BlockerKind::outdated_command,
                                         "A `cancel` was written after the command, and reached the bot first.",
                                         "Ask again if the PR should land after all."});
    }
    const auto decision = transition(ports.repo, tx, invocation.number(), request);
    answer(tx, invocation, decision.effects);
    // News that came while the facts were being read found no merge to wake.
    if (decision.merge && decision.merge->active() && request.verdict.readiness() == Readiness::waiting) {
      tx.announce(JudgementWanted{invocation.number()});
    }
    if (decision.merge && decision.merge->active() && merge.options.commenter_can_write) {
      tx.announce(LabelsVouched{invocation.number(), merge.pulls.back().head, merge.requester, ci_labels});
    }
  });
}

Step observe_merge(const BranchPorts& ports, const Invocation& invocation, const MergeCommand& command) {
  const auto request = request_for(ports, invocation, command).request;
  const auto detail = fmt::format("{} at {}\n{}", name_of(request.verdict.readiness()), request.merge.pulls.back().head,
                                  describe_blockers(request.verdict.blockers, ports.repo.handle()));
  return invocation.run.done([&](const Transaction& tx) {
    emit(tx, invocation.number(), {Audit{invocation.commenter.login, "observed", std::string(trim(detail))}});
  });
}

Step run_cancel(const BranchPorts& ports, const Invocation& invocation) {
  const CancelRequested cancel{invocation.commenter.login};
  return invocation.run.done([&](const Transaction& tx) {
    store::note_cancel(tx.db, tx.repo, invocation.number(), when_spoken(invocation));
    const auto above = cancel_merges_above(ports.repo, tx, invocation.number(), cancel.by);
    const auto own = store::merge_of(tx.db, tx.repo, invocation.number());
    if (above.empty() || (own && own->active()))
      answer(tx, invocation, transition(ports.repo, tx, invocation.number(), cancel).effects);
    answer(tx, invocation, above);
  });
}

Step run_status(const BranchPorts& ports, const Invocation& invocation) {
  auto situation = read_situation(ports, invocation.number());
  diagnose_in_line(ports, situation);
  const auto merge = merge_of(ports.repo, invocation.number());
  const auto options = merge && merge->active()
                           ? merge->options_in_force()
                           : MergeOptions{.commenter_can_write = invocation.commenter.role >= Role::write};
  const auto place = ports.repo.query(store::queue_place, invocation.number());
  return reply(invocation, messages::status(merge, judge(situation, options, ports.repo.now()).verdict,
                                            situation.pull().head, ports.repo.handle(), place) +
                               describe_merges_above(ports.repo, invocation.number()));
}

}  // namespace mergebot::engine
