#include "simulation/ci_play.hpp"

#include <algorithm>

namespace mergebot::simulation {

void CiPlay::move_on() {
  if (random_.percent(60)) actions_.create_late_runs();
  for (auto& each : actions_.runs) {
    if (each.going() && is_candidate(each.run.branch) && random_.percent(35)) finish_run(each);
  }
}

bool CiPlay::is_going_on(const Sha& commit) const {
  return std::ranges::any_of(actions_.runs, [&](const HostedRun& each) {
    return each.run.head == commit && each.run.outcome == Outcome::pending;
  });
}

void CiPlay::finish_runs_on(const Sha& commit) {
  if (random_.percent(60)) actions_.create_late_runs();
  for (auto& each : actions_.runs) {
    if (each.run.head == commit && each.going() && random_.percent(90)) finish_run(each);
  }
}

void CiPlay::meddle_with(const Sha& commit) {
  if (random_.percent(35) && rerun_on(commit)) return;
  for (auto& each : actions_.runs) {
    if (each.run.head != commit || !each.going() || random_.percent(30)) continue;
    if (random_.percent(60)) return finish_job(each);
    journal_.note("bob cancels run {}", each.run.id);
    return actions_.cancel(each);
  }
}

bool CiPlay::rerun_on(const Sha& commit) {
  for (auto& each : actions_.runs) {
    const auto outcome = each.run.outcome;
    if (each.run.head != commit || (outcome != Outcome::failure && outcome != Outcome::cancelled)) continue;
    journal_.note("bob re-runs run {}", each.run.id);
    actions_.rerun(each);
    return true;
  }
  return false;
}

void CiPlay::finish_job(HostedRun& hosted) {
  const bool fails = random_.percent(12);
  const auto& run = hosted.run;
  const auto* ending = fails ? "fails" : "passes";
  journal_.note("a job of run {} ({} for {} on {} of {}{}) {}", run.id, run.name, run.event, short_sha(run.head),
                run.branch, hosted.base.empty() ? "" : " against " + hosted.base, hosted.skips ? "is skipped" : ending);
  actions_.finish_job(hosted, fails ? Outcome::failure : Outcome::success);
}

void CiPlay::finish_run(HostedRun& hosted) {
  while (hosted.going()) finish_job(hosted);
}

bool CiPlay::finish_all() {
  actions_.create_late_runs();
  const bool any = std::ranges::any_of(actions_.runs, &HostedRun::going);
  for (auto& each : actions_.runs) finish_run(each);
  return any;
}

}  // namespace mergebot::simulation
