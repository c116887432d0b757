#include "engine/queue/upkeep.hpp"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "core/merge/messages.hpp"
#include "engine/ci_news.hpp"
#include "engine/merging.hpp"
#include "store/ci.hpp"
#include "store/queues.hpp"

namespace mergebot::engine {
namespace {

void poll_candidates(Context& context) {
  const auto repo = context.repo.id;
  const auto lineup =
      context.read([&](store::Db& db) { return store::lineup_of(db, repo, context.task.fields.at("branch")); });
  const auto quiet_since = context.now() - context.services.options.reconcile_interval;
  for (const auto& trial : lineup.trials) {
    if (!trial.pushed || trial.result != queue::Result::running) continue;
    // While webhooks flow, every answer would be a new one, and so be charged.
    const auto heard =
        times_of_news(context.read([&](store::Db& db) { return store::ci_report(db, repo, trial.tested); }));
    if (std::ranges::any_of(heard, [&](Instant time) { return time > quiet_since; })) continue;
    const auto report = context.project().ci(trial.tested);
    context.write([&](const Transaction& tx) { record_ci(tx, trial.tested, report); });
  }
}

void cancel_candidate_runs(const Context& context, const store::Sweep& sweep) {
  try {
    for (const auto& run : context.project().ci(sweep.commit).runs) {
      // Once the commit has landed, the base branch has runs of its own on it.
      if (run.outcome == Outcome::pending && run.branch == sweep.ci_branch) context.project().cancel_run(run.id);
    }
  } catch (const forge::Refused& refusal) {
    spdlog::warn("CI of a dropped candidate not cancelled: repo={} branch={} error={}", context.repo.remote.name,
                 sweep.ci_branch, one_line(refusal.what()));
  }
}

void sweep_candidates(Context& context) {
  const auto sweeps = context.read([&](store::Db& db) { return store::sweeps_owed(db, context.repo.id); });
  if (sweeps.empty()) return;
  const auto existing = context.mirror().remote_refs(fmt::format("refs/heads/{}", queue::branch_prefix));
  std::vector<git::RefUpdate> deletions;
  for (const auto& sweep : sweeps) {
    cancel_candidate_runs(context, sweep);
    if (const auto ref = "refs/heads/" + sweep.ci_branch; existing.contains(ref)) deletions.push_back({.ref = ref});
  }
  if (const auto result = context.mirror().push(deletions); result.status != git::PushStatus::pushed) {
    spdlog::warn("branches of the queue not deleted: repo={} error={}", context.repo.remote.name,
                 one_line(result.reason));
  }
  context.finish([&](const Transaction& tx) {
    for (const auto& sweep : sweeps) store::finish_sweep(tx.db, tx.repo, sweep);
  });
}

/// The outbox's lane has posted this merge's comment by now, so it is the newest of its kind.
void edit_started_comment(Context& context) {
  const int number = context.task.number;
  const auto merge = merge_of(context, number);
  const auto place = context.read([&](store::Db& db) { return store::queue_place(db, context.repo.id, number); });
  if (!merge || !place || std::to_string(merge->serial) != context.task.fields.at("serial")) return;
  const auto comments = context.project().comments(number);
  const auto started = std::find_if(comments.rbegin(), comments.rend(), [&](const Comment& comment) {
    return equals_ignoring_case(comment.author, context.bot().login) &&
           comment.body.starts_with(messages::started_heading);
  });
  if (started == comments.rend()) return;
  context.project().edit_comment(started->id, messages::merge_queued(*merge, *place, context.now(), context.handle()));
}

}  // namespace

const TaskKind queue_poll_task{.name = "queue_poll", .lane = "queue_poll", .run = poll_candidates};
const TaskKind queue_sweep_task{.name = "queue_sweep", .lane = "queue_sweep", .writes = true, .run = sweep_candidates};
const TaskKind queue_late_sweep_task{
    .name = "queue_late_sweep", .lane = "queue_sweep", .run = [](Context& context) {
      context.finish([&](const Transaction& tx) { ask_for_sweep(tx, context.task.fields.at("commit")); });
    }};
const TaskKind queue_comment_task{.name = "queue_comment",
                                  .lane = outbox_lane,
                                  .writes = true,
                                  .urgency = forge::Urgency::cosmetic,
                                  .run = edit_started_comment};

void ask_for_sweep(const Transaction& tx, const Sha& commit) {
  if (store::owe_sweep(tx.db, tx.repo, commit)) tx.schedule(queue_sweep_task);
}

std::vector<Instant> times_of_news(const CiReport& report) {
  std::vector<Instant> times;
  for (const auto& run : report.runs) times.insert(times.end(), {run.created_at, run.updated_at});
  for (const auto& check : report.check_runs) times.insert(times.end(), {check.started_at, check.completed_at});
  for (const auto& status : report.statuses) times.push_back(status.created_at);
  std::erase(times, Instant{});
  return times;
}

}  // namespace mergebot::engine
