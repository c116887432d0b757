#include "engine/landing.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "core/merge/commit_message.hpp"
#include "engine/branches.hpp"
#include "engine/diagnosis/own_check.hpp"
#include "engine/merging.hpp"
#include "engine/refusals.hpp"
#include "engine/situation.hpp"
#include "store/cancels.hpp"

namespace mergebot::engine {
namespace {

/// Co-authors are taken from this many of a PR's newest commits.
constexpr int most_commits_read = 1000;
/// GitHub refuses a merge for a moment while it works out whether the PR is mergeable.
constexpr int tries_of_a_refused_merge = 3;
/// About a minute's worth, for a base that has just moved or a fault that may pass.
constexpr int patient_tries = 9;

struct Plan {
  std::vector<store::Landing> landings;  // lowest first
  CommitMessage message;                 // for the forge, if it merges
};

SquashSource squash_source(const Context& context, const Layer& layer, const Strings& approvers) {
  const auto& pull = layer.facts.pull;
  SquashSource source{.pull = pull, .pull_url = context.pull_url(pull.number)};
  for (const auto& login : approvers) source.approver_urls.push_back(context.profile_url(login));
  for (auto& commit : context.mirror().commits_between(layer.change.merge_base, pull.head, most_commits_read)) {
    // Whoever only merged the base in wrote none of the change.
    if (commit.parents.size() == 1)
      source.commits.push_back({{commit.author.name, commit.author.email}, std::move(commit.message)});
  }
  const auto account = account_of(context, pull.author);
  source.author = commit_author(pull.author, {account.name, account.email}, source.commits);
  return source;
}

Plan plan_landing(const Context& context, const Situation& situation, const Judgement& judgement) {
  const bool stacked = situation.target != situation.pull().base;
  const auto method = stacked ? MergeMethod::push : situation.policy->settings.merge.method;
  const auto now = context.now();
  Plan plan;
  auto parent = situation.target_tip;
  for (std::size_t i = 0; i < situation.layers.size(); ++i) {
    const auto& layer = situation.layers[i];
    auto& landing = plan.landings.emplace_back(landing_of_layer(situation, i, now));
    landing.method = method;
    if (method == MergeMethod::push) {
      landing.commit = parent = write_squashed(context, layer, judgement.approvers[i], parent, now);
    } else {
      plan.message = squash_message(squash_source(context, layer, judgement.approvers[i]));
    }
  }
  return plan;
}

void finish_refused(Context& context, const Plan& plan, const Merge& merge, const std::string& why) {
  context.finish([&](const Transaction& tx) {
    for (const auto& landing : plan.landings) store::forget_landing(tx.db, landing.id);
    apply_event(context, tx, context.task.number, MergeBroke{merge.serial, why});
  });
}

void land_by_pushing(Context& context, const Plan& plan, const Merge& merge) {
  const auto result =
      context.mirror().push({{.ref = "refs/heads/" + merge.target, .target = plan.landings.back().commit}});
  if (result.status == git::PushStatus::moved) throw TransientError("the base moved, so the commit is built again");
  if (result.status != git::PushStatus::pushed) {
    return finish_refused(context, plan, merge, push_refusal(result, merge.target, context.bot().login));
  }
  context.finish([&](const Transaction& tx) {
    for (const auto& landing : plan.landings) confirm(context, tx, landing);
  });
}

void land_through_forge(Context& context, const Plan& plan, const Merge& merge) {
  const auto& landing = plan.landings.back();
  forge::MergeRequest request{landing.pull.number, landing.pull.head, landing.method};
  if (landing.method == MergeMethod::squash) {
    request.title = plan.message.title;
    request.body = plan.message.body;
  }
  try {
    const auto commit = context.project().merge(request);
    const auto merged = as_merged(landing, context.project().pull(request.pull).base, commit);
    context.finish([&](const Transaction& tx) { confirm(context, tx, merged); });
  } catch (const forge::Refused& refusal) {
    // An earlier request, whose answer was lost, may be what it refuses to repeat.
    settle_doubts(context, merge.target);
    const bool base_moved = refusal.cause() == forge::Cause::base_moved;
    if (context.task.failures + 1 < (base_moved ? patient_tries : tries_of_a_refused_merge))
      throw TransientError(refusal.what());
    finish_refused(context, plan, merge, merge_refusal(refusal, merge.target, context.bot().login));
  }
}

void take_turn_on_branch(Context& context) {
  const int number = context.task.number;
  const auto& branch = context.task.fields.at("branch");
  const auto merge = merge_of(context, number);
  if (!merge || !merge->active() || merge->target != branch) return;
  const auto situation = read_situation(context, number);
  // After the facts, so that they cannot show a landing of which we do not know.
  settle_doubts(context, branch);
  const auto judgement = judge(situation, merge->options, context.now());
  const bool ready = judgement.verdict.readiness() == Readiness::ready;
  auto plan = ready && !goes_through_queue(*merge, context.settings().queue.enabled)
                  ? plan_landing(context, situation, judgement)
                  : Plan{};

  context.write([&](const Transaction& tx) { apply_event(context, tx, number, LandingMissed{}); });
  const bool may_land = context.write([&](const Transaction& tx) {
    give_way_to_cancel(tx, number);
    if (!is_current(tx.db, tx.repo, situation)) {
      tx.schedule(land_task, number, context.task.fields);
      return false;
    }
    const Assessed assessed{merge->serial, Facts::fresh_on_branch, situation.pinned(), situation.target,
                            judgement.verdict};
    if (!apply_event(context, tx, number, assessed).land) return false;
    for (auto& landing : plan.landings) landing.id = record_try(tx, landing);
    return true;
  });
  if (!may_land) return;
  publish_before_landing(context, situation.pull(), judgement.verdict);
  if (plan.landings.back().method == MergeMethod::push) return land_by_pushing(context, plan, *merge);
  land_through_forge(context, plan, *merge);
}

/// A fault that does not pass must not keep a merge going for ever. A landing in doubt is still settled afterwards.
void land_within_timeout(Context& context) {
  try {
    take_turn_on_branch(context);
  } catch (const TransientError& error) {
    const auto merge = merge_of(context, context.task.number);
    const bool overdue = merge && context.now() - merge->requested_at >= context.settings().merge.timeout;
    if (!overdue || error.retry_at() || context.task.failures < patient_tries) throw;
    give_up_merge(context, fmt::format("merge.timeout has passed, and landing still fails: {}", error.what()));
  }
}

}  // namespace

Sha write_squashed(const Context& context, const Layer& layer, const Strings& approvers, const Sha& parent,
                   Instant time) {
  const auto source = squash_source(context, layer, approvers);
  const auto message = squash_message(source).text();
  return context.mirror().write_commit(
      {.tree = layer.change.tree,
       .parents = {parent},
       .author = {source.author.name, source.author.email, time},
       .committer = {context.bot().name, context.bot().email, time},
       .message = context.settings().queue.enabled ? without_ci_skips(message) : message});
}

void give_way_to_cancel(const Transaction& tx, int pull) {
  if (store::cancel_may_be_waiting(tx.db, tx.repo, pull)) throw TransientError("a cancel may be waiting for its turn");
}

store::Landing landing_of_layer(const Situation& situation, std::size_t layer, Instant now) {
  const auto pinned = situation.pinned();
  return {.pull = pinned.at(layer),
          .author = situation.layers.at(layer).facts.pull.author,
          .asked_on = situation.pull().number,
          .stacked_on = layer == 0 ? situation.landed_below : pinned.at(layer - 1).number,
          .branch = situation.target,
          .former_tip = situation.target_tip,
          .time = now};
}

const TaskKind land_task{.name = "land",
                         .lane = branch_lane,
                         .writes = true,
                         .urgency = forge::Urgency::landing,
                         .run = land_within_timeout,
                         .give_up = give_up_merge};

}  // namespace mergebot::engine
