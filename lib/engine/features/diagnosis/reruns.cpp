#include "engine/features/diagnosis/reruns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/diagnosis/retry.hpp"
#include "engine/repo/outbox.hpp"
#include "engine/repo/picture.hpp"
#include "store/ci.hpp"
#include "store/diagnosis.hpp"
#include "store/pulls.hpp"

namespace mergebot::engine {
namespace {

constexpr Duration between_looks_at_a_run = std::chrono::minutes(10);

/// Like StartReruns, but asks the forge whether they have finished, in case that news was lost.
struct StartRerunsAfterLook : StartReruns {
  static constexpr Kind kind{.name = "rerun_after_look", .lane = StartReruns::kind.lane, .writes = true};
};

const WorkflowRun* run_of(const Rerun& rerun, const CiReport& report) {
  const auto found = std::ranges::find(report.runs, rerun.run, &WorkflowRun::id);
  return found == report.runs.end() ? nullptr : &*found;
}

bool waits_for_its_run(const Rerun& rerun, const CiReport& report) {
  const auto* run = run_of(rerun, report);
  return run != nullptr && run->attempt == rerun.attempt && run->outcome == Outcome::pending;
}

/// Asks the forge unless `fresh` shows a later attempt, and sets the state. Returns the forge's words if it refuses.
std::string start_rerun(const DiagnosisPorts& ports, Rerun& rerun, const CiReport& fresh) {
  const auto* run = run_of(rerun, fresh);
  rerun.time = ports.repo.now();
  rerun.state = run == nullptr ? Rerun::State::refused : Rerun::State::started;
  if (run == nullptr || run->attempt > rerun.attempt) return "";
  try {
    ports.control.rerun_failed_jobs(rerun.run);
    return "";
  } catch (const forge::Refused& refusal) {
    // It may be refusing because somebody else has just asked.
    const auto since = fresh_ci(ports.repo, ports.ci, run->head);
    if (const auto* now = run_of(rerun, since); now != nullptr && now->attempt > rerun.attempt) return "";
    rerun.state = Rerun::State::refused;
    return refusal.what();
  }
}

Effects effects_of_rerun(const Rerun& rerun, const WorkflowRun* run, const std::string& refusal,
                         std::string_view forge) {
  const auto detail = fmt::format("run {}, attempt {}", rerun.run, rerun.attempt);
  const bool automatic = !rerun.lost_jobs.empty();
  if (rerun.state == Rerun::State::started) {
    return {Audit{"", "rerun", automatic ? detail + "; lost their runners: " + join(rerun.lost_jobs, ", ") : detail}};
  }
  Effects effects{Audit{"", "rerun_refused", fmt::format("{}: {}", detail, refusal)}};
  if (!automatic && run != nullptr) effects.emplace_back(PostComment{rerun_refusal(*run, refusal, forge)});
  return effects;
}

template <typename Task>
Step start_wanted_reruns(const DiagnosisPorts& ports, const Task& task, Run& run) {
  const int number = task.number;
  const auto& head = task.head;
  const auto turn = ports.repo.take_turn("rerun " + head);
  auto wanted = ports.repo.query(store::reruns, head);
  std::erase_if(wanted, [](const Rerun& rerun) { return rerun.state != Rerun::State::wanted; });
  const auto pull = ports.repo.query(store::known_pull, number);
  if (wanted.empty() || !pull || !pull->open || pull->head != head) return run.done();

  auto report = ports.repo.query(store::ci_report, head);
  const auto waits = [&](const Rerun& rerun) { return waits_for_its_run(rerun, report); };
  if (std::is_same_v<Task, StartRerunsAfterLook> || !std::ranges::all_of(wanted, waits))
    report = fresh_ci(ports.repo, ports.ci, head);
  for (auto& rerun : wanted) {
    if (waits(rerun)) continue;
    const auto refusal = start_rerun(ports, rerun, report);
    ports.repo.write([&](const Transaction& tx) {
      store::save_rerun(tx.db, tx.repo, head, rerun);
      emit(tx, number, effects_of_rerun(rerun, run_of(rerun, report), refusal, ports.repo.forge_name()));
      tx.announce(DiagnosisChanged{number, head});
    });
  }
  if (std::ranges::none_of(wanted, waits)) return run.done();
  return run.done([&](const Transaction& tx) {
    tx.schedule(StartRerunsAfterLook{{number, head}}, tx.now + between_looks_at_a_run);
  });
}

/// What an earlier try of the same command asked for is running by now, and no longer shows as failed.
void recall_earlier_try(RetryPlan& plan, const std::vector<Rerun>& reruns, const CiReport& fresh, Instant asked_at) {
  for (const auto& rerun : reruns) {
    const auto* run = run_of(rerun, fresh);
    if (rerun.time < asked_at || !rerun.lost_jobs.empty() || run == nullptr || run->attempt <= rerun.attempt) continue;
    std::erase_if(plan.runs, [&](const RetriedRun& each) { return each.run.id == run->id; });
    plan.runs.push_back({.run = *run, .jobs = {run->name}});
    plan.runs.back().run.attempt = rerun.attempt;
  }
}

}  // namespace

Duties<DiagnosisPorts> rerun_duties() {
  return {{start_wanted_reruns<StartReruns>}, {start_wanted_reruns<StartRerunsAfterLook>}};
}

Step run_retry(const DiagnosisPorts& ports, const Invocation& invocation) {
  const auto pull = ports.pulls.pull(invocation.number());
  if (!pull.open) return refuse(invocation, "This PR is closed, so nothing was run again. Reopen it first.");
  if (!ports.control.can_rerun()) {
    return refuse(invocation, fmt::format("{} does not let the bot run jobs again. Use the button on the run's page.",
                                          ports.repo.forge_name()));
  }
  const auto turn = ports.repo.take_turn("rerun " + pull.head);
  const auto report = fresh_ci(ports.repo, ports.ci, pull.head);
  auto plan = plan_retry(report, ports.repo.bot().login);
  const auto earlier = ports.repo.query(store::reruns, pull.head);
  if (invocation.run.started()) recall_earlier_try(plan, earlier, report, invocation.run.created_at());

  for (auto& each : plan.runs) {
    Rerun rerun{.run = each.run.id, .attempt = each.run.attempt, .time = ports.repo.now()};
    const auto is_done = [&](const Rerun& other) {
      return other.run == rerun.run && other.attempt == rerun.attempt && other.state == Rerun::State::started &&
             rerun.time - other.time < patience_with_a_rerun;
    };
    if (std::ranges::any_of(earlier, is_done)) continue;
    ports.repo.write([&](const Transaction& tx) {
      record_pull(tx, pull);
      store::save_rerun(tx.db, tx.repo, pull.head, rerun);
      tx.schedule(StartRerunsAfterLook{{pull.number, pull.head}}, tx.now + between_looks_at_a_run);
    });
    if (each.fate == RetriedRun::Fate::deferred) {
      ports.repo.write([&](const Transaction& tx) { tx.schedule(StartReruns{pull.number, pull.head}); });
      continue;
    }
    each.refusal = start_rerun(ports, rerun, report);
    if (rerun.state == Rerun::State::refused) each.fate = RetriedRun::Fate::refused;
    ports.repo.write([&](const Transaction& tx) { store::save_rerun(tx.db, tx.repo, pull.head, rerun); });
  }
  return reply(invocation, retry_reply(plan, pull.head, ports.repo.forge_name()));
}

}  // namespace mergebot::engine
