#include "engine/trunk/own_rerun.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/outbox.hpp"
#include "engine/trunk/assessment.hpp"
#include "engine/trunk/recording.hpp"
#include "store/ci.hpp"
#include "store/trunk_actions.hpp"

namespace mergebot::engine {
namespace {

void rerun_on_trunk(Context& context) {
  const auto& sha = context.task.fields.at("sha");
  auto rerun = context.read(
      [&](store::Db& db) { return store::own_rerun(db, context.repo.id, std::stoll(context.task.fields.at("run"))); });
  if (!rerun || rerun->granted) return;
  const auto runs = read_trunk_ci(context, sha).runs;
  const auto run = std::ranges::find(runs, rerun->run, &WorkflowRun::id);
  if (run == runs.end()) return;

  const bool runs_again = run->attempt != rerun->attempt || run->outcome == Outcome::pending;
  if (runs_again ? !context.task.started : !context.settings().trunk.auto_revert) {
    // Somebody else was quicker, or the setting has changed. A later failure is judged anew.
    return context.finish([&](const Transaction& tx) { store::forget_own_rerun(tx.db, tx.repo, rerun->run); });
  }
  if (!runs_again) {
    context.write([&](const Transaction& tx) { store::mark_started(tx.db, context.task); });
    context.project().rerun_failed_jobs(rerun->run);
  }
  rerun->granted = true;
  context.finish([&](const Transaction& tx) {
    store::save_own_rerun(tx.db, tx.repo, *rerun, tx.now);
    emit(tx, context.task.number,
         {Audit{.action = "trunk_rerun", .detail = fmt::format("{} on {}, before a revert", run->name, sha)}});
    tx.schedule(assess_trunk_task);
  });
}

}  // namespace

const TaskKind rerun_on_trunk_task{
    .name = "rerun_on_trunk", .lane = "trunk_reruns", .writes = true, .run = rerun_on_trunk};

void want_own_rerun(const Transaction& tx, const Breakage& breakage) {
  const auto id = breakage.first.check.run_id;
  if (store::own_rerun(tx.db, tx.repo, id)) return;
  const auto report = store::ci_report(tx.db, tx.repo, breakage.first_bad.sha);
  const auto run = std::ranges::find(report.runs, id, &WorkflowRun::id);
  if (run == report.runs.end() || run->outcome == Outcome::pending) return;
  OwnRerun rerun{.run = id, .attempt = run->attempt};
  for (const auto& job : report.check_runs) {
    if (job.suite_id == run->suite_id) rerun.last_check = std::max(rerun.last_check, job.id);
  }
  store::save_own_rerun(tx.db, tx.repo, rerun, tx.now);
  tx.schedule(rerun_on_trunk_task, breakage.first_bad.pull,
              {{"sha", breakage.first_bad.sha}, {"run", std::to_string(id)}});
}

}  // namespace mergebot::engine
