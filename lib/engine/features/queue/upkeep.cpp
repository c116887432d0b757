#include "engine/features/queue/upkeep.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "core/merge/messages.hpp"
#include "engine/repo/merges.hpp"
#include "engine/repo/picture.hpp"
#include "store/ci.hpp"
#include "store/queues.hpp"

namespace mergebot::engine {
namespace {

Step poll_candidates(const QueuePorts& ports, const PollCandidates& task, Run& run) {
  const auto lineup = ports.repo.query(store::lineup_of, task.branch);
  for (const auto& candidate : lineup.candidates) {
    const auto& trial = candidate.trial;
    if (trial.pushed && trial.result == queue::Result::running) read_ci_if_quiet(ports, trial.tested);
  }
  for (const auto& commit : lineup.yardsticks()) read_ci_if_quiet(ports, commit);
  return run.done();
}

void cancel_candidate_runs(const QueuePorts& ports, const store::Sweep& sweep) {
  try {
    for (const auto& run : ports.ci.ci(sweep.commit).runs) {
      // Once the commit has landed, the base branch has runs of its own on it.
      if (run.outcome == Outcome::pending && run.branch == sweep.ci_branch) ports.control.cancel_run(run.id);
    }
  } catch (const forge::Refused& refusal) {
    spdlog::warn("CI of a dropped candidate not cancelled: repo={} branch={} error={}", ports.repo.remote.name,
                 sweep.ci_branch, one_line(refusal.what()));
  }
}

Step sweep_candidates(const QueuePorts& ports, const SweepCandidates& /*task*/, Run& run) {
  const auto sweeps = ports.repo.query(store::sweeps_owed);
  if (sweeps.empty()) return run.done();
  const auto existing = ports.mirror.remote_refs("refs/heads/mergebot/");
  std::vector<git::RefUpdate> deletions;
  for (const auto& sweep : sweeps) {
    cancel_candidate_runs(ports, sweep);
    if (const auto ref = "refs/heads/" + sweep.ci_branch; existing.contains(ref)) deletions.push_back({.ref = ref});
  }
  if (const auto result = ports.mirror.push(deletions); result.status != git::PushStatus::pushed) {
    spdlog::warn("branches of the queue not deleted: repo={} error={}", ports.repo.remote.name,
                 one_line(result.reason));
  }
  return run.done([&](const Transaction& tx) {
    for (const auto& sweep : sweeps) store::finish_sweep(tx.db, tx.repo, sweep);
  });
}

/// The outbox's lane has posted this merge's comment by now, so it is the newest of its kind.
Step edit_started_comment(const QueuePorts& ports, const TellQueuePlace& task, Run& run) {
  const int number = task.number;
  const auto merge = merge_of(ports.repo, number);
  const auto place = ports.repo.query(store::queue_place, number);
  if (!merge || !place || merge->serial != task.serial) return run.done();
  const auto comments = ports.issues.comments(number);
  const auto started = std::find_if(comments.rbegin(), comments.rend(), [&](const Comment& comment) {
    return ports.repo.is_bot(comment.author) && comment.body.starts_with(messages::started_heading);
  });
  if (started == comments.rend()) return run.done();
  ports.issues.edit_comment(started->id, messages::merge_queued(*merge, *place, ports.repo.now(), ports.repo.handle()) +
                                             ports.repo.page_link(number));
  return run.done();
}

Step sweep_late(const QueuePorts& /*ports*/, const SweepLate& task, Run& run) {
  return run.done([&](const Transaction& tx) { ask_for_sweep(tx, task.commit); });
}

}  // namespace

Duties<QueuePorts> queue_upkeep_duties() {
  return {{poll_candidates}, {sweep_candidates}, {sweep_late}, {edit_started_comment}};
}

void read_ci_if_quiet(const QueuePorts& ports, const Sha& commit) {
  const auto quiet_since = ports.repo.now() - ports.reconcile_interval;
  const auto heard = times_of_news(ports.repo.query(store::ci_report, commit));
  // While webhooks flow, every answer would be a new one, and so be charged.
  if (std::ranges::none_of(heard, [&](Instant time) { return time > quiet_since; }))
    fresh_ci(ports.repo, ports.ci, commit);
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
