#include "engine/features/trunk/own_rerun.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/features/trunk/recording.hpp"
#include "engine/repo/outbox.hpp"
#include "store/ci.hpp"
#include "store/trunk_actions.hpp"

namespace mergebot::engine {

Step rerun_on_trunk(const TrunkPorts& ports, const RerunOnTrunk& task, Run& run) {
  const auto& sha = task.sha;
  auto rerun = ports.repo.query(store::own_rerun, task.run);
  if (!rerun || rerun->granted) return run.done();
  const auto runs = read_trunk_ci(ports, sha).runs;
  const auto first = std::ranges::find(runs, rerun->run, &WorkflowRun::id);
  if (first == runs.end()) return run.done();

  const bool runs_again = first->attempt != rerun->attempt || first->outcome == Outcome::pending;
  if (runs_again ? !run.started() : !ports.repo.settings().trunk.auto_revert) {
    // Somebody else was quicker, or the setting has changed. A later failure is judged anew.
    return run.done([&](const Transaction& tx) { store::forget_own_rerun(tx.db, tx.repo, rerun->run); });
  }
  if (!runs_again) {
    ports.repo.write([&](const Transaction& tx) { run.mark_started(tx); });
    ports.control.rerun_failed_jobs(rerun->run);
  }
  rerun->granted = true;
  return run.done([&](const Transaction& tx) {
    store::save_own_rerun(tx.db, tx.repo, *rerun, tx.now);
    emit(tx, task.number,
         {Audit{.action = "trunk_rerun", .detail = fmt::format("{} on {}, before a revert", first->name, sha)}});
    tx.schedule(AssessTrunk{});
  });
}

void want_own_rerun(const Transaction& tx, const Breakage& breakage) {
  const auto id = breakage.first.check.run_id;
  if (store::own_rerun(tx.db, tx.repo, id)) return;
  const auto report = store::ci_report(tx.db, tx.repo, breakage.first_bad.sha);
  const auto run = std::ranges::find(report.runs, id, &WorkflowRun::id);
  if (run == report.runs.end() || run->outcome == Outcome::pending) return;
  OwnRerun rerun{.run = id, .attempt = run->attempt};
  for (const auto& job : report.check_runs) {
    if (job.belongs_to(*run)) rerun.last_check = std::max(rerun.last_check, job.id);
  }
  store::save_own_rerun(tx.db, tx.repo, rerun, tx.now);
  tx.schedule(RerunOnTrunk{breakage.first_bad.pull, breakage.first_bad.sha, id});
}

}  // namespace mergebot::engine
