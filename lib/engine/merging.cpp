#include "engine/merging.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "base/markdown.hpp"
#include "engine/outbox.hpp"
#include "engine/queue/queue.hpp"
#include "engine/situation.hpp"
#include "store/landings.hpp"
#include "store/merges.hpp"
#include "store/pulls.hpp"
#include "store/queues.hpp"

namespace mergebot::engine {
namespace {

/// While a landing may have happened, only the branch's lane can say what became of the merge.
bool awaits_the_branch(const Transaction& tx, const Merge& merge) {
  const auto doubts = store::landings_in_doubt(tx.db, tx.repo, merge.target);
  return merge.phase == Phase::landing || std::ranges::any_of(doubts, [&](const store::Landing& landing) {
           return landing.pull.number == merge.pulls.back().number;
         });
}

void assess_merge(Context& context, bool may_recall) {
  const int number = context.task.number;
  const auto merge = merge_of(context, number);
  if (!merge || !merge->active() || context.observing()) return;
  auto situation = may_recall ? recall_situation(context, number) : std::nullopt;
  const auto facts = situation ? Facts::remembered : Facts::fresh;
  if (!situation) situation = read_situation(context, number);
  const Assessed assessed{merge->serial, facts, situation->pinned(), situation->target,
                          judge(*situation, merge->options, context.now()).verdict};
  const bool goes_on_waiting = merge->phase == Phase::waiting && assessed.verdict.readiness() == Readiness::waiting;
  const auto apply = [&](const Transaction& tx) {
    const auto current = store::merge_of(tx.db, tx.repo, number).value();
    if (current.active() && awaits_the_branch(tx, current)) return emit(tx, number, {TryLanding{}});
    apply_event(context, tx, number, assessed);
  };
  context.finish(apply, goes_on_waiting ? store::Durability::deferred : store::Durability::on_disk);
}

}  // namespace

const TaskKind advance_task{.name = "advance",
                            .lane = pull_lane,
                            .urgency = forge::Urgency::landing,
                            .run = [](Context& context) { assess_merge(context, true); },
                            .give_up = give_up_merge};
const TaskKind recheck_task{.name = "recheck",
                            .lane = pull_lane,
                            .run = [](Context& context) { assess_merge(context, false); },
                            .give_up = give_up_merge};

std::optional<Merge> merge_of(const Context& context, int pull) {
  return context.read([&](store::Db& db) { return store::merge_of(db, context.repo.id, pull); });
}

Circumstances circumstances_of(const Context& context, const Transaction& tx, int pull) {
  return {tx.now, context.settings().merge, context.handle(), context.settings().queue.enabled,
          store::queue_place(tx.db, tx.repo, pull)};
}

Decision transition(const Context& context, const Transaction& tx, int pull, const MergeEvent& event) {
  const auto current = store::merge_of(tx.db, tx.repo, pull);
  auto decision = decide(current, event, circumstances_of(context, tx, pull));
  if (decision.merge == current) return decision;
  store::save_merge(tx.db, tx.repo, pull, *decision.merge);
  update_queue(tx, pull, current, *decision.merge);
  const auto& merge = *decision.merge;
  if (!current || current->phase != merge.phase || current->serial != merge.serial) {
    spdlog::info("merge is {}: {} merge={}", name_of(merge.phase), context.log_fields(), pull);
    if (!merge.active()) {
      const bool asked_for = !merge.requester.empty();  // a PR can land as part of another's stack
      context.services.metrics.merge_ended(name_of(merge.phase), asked_for ? tx.now - merge.requested_at : Duration());
    }
  }
  return decision;
}

Decision apply_event(const Context& context, const Transaction& tx, int pull, const MergeEvent& event) {
  auto decision = transition(context, tx, pull, event);
  emit(tx, pull, decision.effects);
  return decision;
}

std::string could_not_go_on(const std::string& error) {
  return fmt::format("The bot could not go on: {}\n\nIf this happens again, show it to the bot's admins.",
                     markdown::code(error, 1000));
}

void give_up_merge(Context& context, const std::string& error) {
  const int number = context.task.number;
  context.finish([&](const Transaction& tx) {
    if (const auto merge = store::merge_of(tx.db, tx.repo, number)) {
      apply_event(context, tx, number, MergeBroke{merge->serial, could_not_go_on(error)});
    }
  });
}

void reconsider(const Transaction& tx, int pull) {
  store::revise_pull(tx.db, tx.repo, pull);
  for (const int merging : store::merges_with_pull(tx.db, tx.repo, pull)) tx.schedule(advance_task, merging);
}

void reconsider_all(const Transaction& tx) {
  store::revise_repo(tx.db, tx.repo);
  for (const int merging : store::active_merges(tx.db, tx.repo)) tx.schedule(advance_task, merging);
}

}  // namespace mergebot::engine
