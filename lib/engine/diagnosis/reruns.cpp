#include "engine/diagnosis/reruns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/diagnosis/retry.hpp"
#include "engine/ci_news.hpp"
#include "engine/diagnosis/diagnosis.hpp"
#include "engine/diagnosis/reporting.hpp"
#include "engine/outbox.hpp"
#include "engine/record.hpp"
#include "store/ci.hpp"
#include "store/diagnosis.hpp"
#include "store/pulls.hpp"

namespace mergebot::engine {
namespace {

constexpr Duration between_looks_at_a_run = std::chrono::minutes(10);

Turns::Turn turn_to_rerun(const Context& context, const Sha& head) { return {context.services.turns, "rerun " + head}; }

CiReport fresh_ci(const Context& context, const Sha& head) {
  auto report = context.project().ci(head);
  context.write([&](const Transaction& tx) { record_ci(tx, head, report); });
  return report;
}

std::vector<Rerun> stored_reruns(const Context& context, const Sha& head) {
  return context.read([&](store::Db& db) { return store::reruns(db, context.repo.id, head); });
}

const WorkflowRun* run_of(const Rerun& rerun, const CiReport& report) {
  const auto found = std::ranges::find(report.runs, rerun.run, &WorkflowRun::id);
  return found == report.runs.end() ? nullptr : &*found;
}

bool waits_for_its_run(const Rerun& rerun, const CiReport& report) {
  const auto* run = run_of(rerun, report);
  return run != nullptr && run->attempt == rerun.attempt && run->outcome == Outcome::pending;
}

/// Asks the forge unless `fresh` shows a later attempt, and sets the state. Returns the forge's words if it refuses.
std::string start_rerun(const Context& context, Rerun& rerun, const CiReport& fresh) {
  const auto* run = run_of(rerun, fresh);
  rerun.time = context.now();
  rerun.state = run == nullptr ? Rerun::State::refused : Rerun::State::started;
  if (run == nullptr || run->attempt > rerun.attempt) return "";
  try {
    context.project().rerun_failed_jobs(rerun.run);
    return "";
  } catch (const forge::Refused& refusal) {
    // It may be refusing because somebody else has just asked.
    const auto since = fresh_ci(context, run->head);
    if (const auto* now = run_of(rerun, since); now != nullptr && now->attempt > rerun.attempt) return "";
    rerun.state = Rerun::State::refused;
    return refusal.what();
  }
}

Effects effects_of_rerun(const Rerun& rerun, const WorkflowRun* run, const std::string& refusal) {
  const auto detail = fmt::format("run {}, attempt {}", rerun.run, rerun.attempt);
  const bool automatic = !rerun.lost_jobs.empty();
  if (rerun.state == Rerun::State::started) {
    return {Audit{"", "rerun", automatic ? detail + "; lost their runners: " + join(rerun.lost_jobs, ", ") : detail}};
  }
  Effects effects{Audit{"", "rerun_refused", fmt::format("{}: {}", detail, refusal)}};
  if (!automatic && run != nullptr) effects.emplace_back(PostComment{rerun_refusal(*run, refusal)});
  return effects;
}

void start_wanted_reruns(Context& context, bool look) {
  const int number = context.task.number;
  const auto& head = context.task.fields.at("head");
  const auto turn = turn_to_rerun(context, head);
  auto wanted = stored_reruns(context, head);
  std::erase_if(wanted, [](const Rerun& rerun) { return rerun.state != Rerun::State::wanted; });
  const auto pull = context.read([&](store::Db& db) { return store::known_pull(db, context.repo.id, number); });
  if (wanted.empty() || !pull || !pull->open || pull->head != head) return;

  auto report = context.read([&](store::Db& db) { return store::ci_report(db, context.repo.id, head); });
  const auto waits = [&](const Rerun& rerun) { return waits_for_its_run(rerun, report); };
  if (look || !std::ranges::all_of(wanted, waits)) report = fresh_ci(context, head);
  for (auto& rerun : wanted) {
    if (waits(rerun)) continue;
    const auto refusal = start_rerun(context, rerun, report);
    context.write([&](const Transaction& tx) {
      store::save_rerun(tx.db, tx.repo, head, rerun);
      emit(tx, number, effects_of_rerun(rerun, run_of(rerun, report), refusal));
      tell_of_diagnosis(tx, number, head);
    });
  }
  if (std::ranges::none_of(wanted, waits)) return;
  context.finish([&](const Transaction& tx) {
    tx.schedule(rerun_after_look_task, number, context.task.fields, tx.now + between_looks_at_a_run);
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

const TaskKind rerun_task{.name = "rerun", .lane = "rerun", .writes = true, .run = [](Context& context) {
                            start_wanted_reruns(context, false);
                          }};
const TaskKind rerun_after_look_task{
    .name = "rerun_after_look", .lane = "rerun", .writes = true, .run = [](Context& context) {
      start_wanted_reruns(context, true);
    }};

void want_reruns(const Transaction& tx, int pull, const Sha& head, const std::vector<Rerun>& reruns) {
  for (const auto& rerun : reruns) store::add_rerun(tx.db, tx.repo, head, rerun);
  tx.schedule(rerun_task, pull, {{"head", head}});
}

void run_retry(Context& context, const Invocation& invocation, const RetryCommand& /*command*/) {
  const auto pull = context.project().pull(context.task.number);
  if (!pull.open) return refuse(context, invocation, "This PR is closed, so nothing was run again. Reopen it first.");
  const auto turn = turn_to_rerun(context, pull.head);
  const auto report = fresh_ci(context, pull.head);
  auto plan = plan_retry(report, context.bot().login);
  const auto earlier = stored_reruns(context, pull.head);
  if (context.task.started) recall_earlier_try(plan, earlier, report, context.task.created_at);

  for (auto& each : plan.runs) {
    Rerun rerun{.run = each.run.id, .attempt = each.run.attempt, .time = context.now()};
    const auto is_done = [&](const Rerun& other) {
      return other.run == rerun.run && other.attempt == rerun.attempt && other.state == Rerun::State::started &&
             rerun.time - other.time < patience_with_a_rerun;
    };
    if (std::ranges::any_of(earlier, is_done)) continue;
    context.write([&](const Transaction& tx) {
      record_pull(tx, pull);
      store::save_rerun(tx.db, tx.repo, pull.head, rerun);
      tx.schedule(rerun_after_look_task, pull.number, {{"head", pull.head}}, tx.now + between_looks_at_a_run);
    });
    if (each.fate == RetriedRun::Fate::deferred) {
      context.write([&](const Transaction& tx) { tx.schedule(rerun_task, pull.number, {{"head", pull.head}}); });
      continue;
    }
    each.refusal = start_rerun(context, rerun, report);
    if (rerun.state == Rerun::State::refused) each.fate = RetriedRun::Fate::refused;
    context.write([&](const Transaction& tx) { store::save_rerun(tx.db, tx.repo, pull.head, rerun); });
  }
  reply(context, invocation, retry_reply(plan, pull.head));
}

}  // namespace mergebot::engine
