#include "engine/features/queue/trials.hpp"

#include <algorithm>
#include <iterator>
#include <memory>
#include <utility>

#include "base/errors.hpp"
#include "base/markdown.hpp"
#include "core/diagnosis/flakiness.hpp"
#include "core/diagnosis/shards.hpp"
#include "engine/facts/job_failures.hpp"
#include "engine/facts/marking_issues.hpp"
#include "engine/facts/pull_checks.hpp"
#include "engine/features/queue/building.hpp"
#include "engine/features/queue/tasks.hpp"
#include "engine/landing/refusals.hpp"
#include "engine/repo/picture.hpp"
#include "engine/repo/remote.hpp"
#include "store/ci.hpp"
#include "store/quarantines.hpp"
#include "store/trunk.hpp"

namespace mergebot::engine {
namespace {

using queue::Result;
using queue::Trial;

/// More failures than this are no accident, and their logs are not read.
constexpr int most_candidate_logs_read = 30;
/// The typical run time moves this fraction of the way to each new one.
constexpr int run_times_averaged = 4;
constexpr Duration longest_late_push = std::chrono::minutes(10);

bool says_nothing_of_the_code(const QueuePorts& ports, const Check& check, const JobFailures& failures) {
  if (failures.runner_lost) return true;
  if (failures.incomplete) return false;
  const auto job = without_shard(check.name);
  const auto history = ports.repo.read([&](store::Db& db) {
    return store::job_history(
        db, ports.repo.id, [&](const std::string& name) { return without_shard(name) == job; },
        ports.repo.now() - ports.repo.settings().ci.flaky_window);
  });
  return flaky_evidence(failures.signatures, history, ports.repo.query(store::trunk_reverts)).has_value();
}

void diagnose_failure(const QueuePorts& ports, const Trial& trial, const std::vector<int>& fixes, Check& check) {
  const auto failures = try_failures_of(ports.repo, ports.logs, trial.tested, check);
  check.failure_class = FailureClass::undiagnosed;
  if (!failures) return;
  check.failure_line = failures->line;
  const auto marks = ports.repo.query(store::quarantine_marks, ports.repo.settings().ci);
  if (mark_said_fixed(*failures, marks, fixes) != nullptr) {
    check.failure_class = FailureClass::new_failure;
  } else if (wholly_quarantined(*failures, marks)) {
    check.failure_class = FailureClass::quarantined;
  } else {
    check.failure_class =
        says_nothing_of_the_code(ports, check, *failures) ? FailureClass::flaky : FailureClass::new_failure;
  }
}

/// Null if the mirror has lost the commit.
std::shared_ptr<const WorkflowFiles> workflows_of(const QueuePorts& ports, const Sha& commit) {
  if (!mirror_has(ports.mirror, commit)) return nullptr;
  return workflows_at(ports.mirror, ports.workflows, ports.ci.workflow_folders(), commit);
}

queue::Ruling ruling_for(const QueuePorts& ports, const queue::Lineup& lineup, const queue::Contender& candidate,
                         Facts facts) {
  const auto& trial = candidate.trial;
  const auto& settings = ports.repo.settings();
  const auto names = queue::checks_for(lineup.lanes_of(candidate.members), settings.queue);
  std::vector<int> fixes;
  for (const int member : candidate.members) std::ranges::copy(lineup.entry(member).fixes, std::back_inserter(fixes));
  const auto checks = diagnosed_checks(ports, trial, names, fixes, facts);
  const auto now = ports.repo.now();
  auto ruling = queue::rule_on(trial, checks, names, settings, now);
  // Only a pass is worth finding out whether each name came from its true source.
  if (ruling.result == Result::passed) {
    const auto& base = trial.steps.front().parent;
    ruling = queue::rule_on(trial, checks, names, settings, now,
                            {.reported = stored_checks_of_base(ports.repo, lineup.queue.branch, lineup.queue.tip, base),
                             .workflows = workflows_of(ports, base)});
  }
  return mindful_of_logs(std::move(ruling), checks, now);
}

Trial as_failed(Trial trial, std::string why) {
  trial.result = Result::failed;
  trial.failure = std::move(why);
  return trial;
}

Trial as_restarted(Trial trial, Instant now) {
  trial.result = Result::running;
  trial.started_at = now;
  return trial;
}

/// Where no job can be run again, the same tree is pushed as a new commit.
void test_anew(const QueuePorts& ports, const queue::Queue& queue, const Trial& trial, const queue::Ruling& ruling) {
  auto commit = write_unused(ports, ports.mirror.commit(trial.commit));
  auto steps = trial.steps;
  steps.back().commit = commit;
  auto again = new_trial(queue.branch, trial.purpose, commit, std::move(steps), ports.repo.now());
  again.rerun_checks = ruling.rerun_checks;
  ports.repo.write([&](const Transaction& tx) {
    drop_trial(tx, trial);
    store::add_trial(tx.db, tx.repo, queue.branch, again);
  });
}

void rerun_flaky_jobs(const QueuePorts& ports, const queue::Queue& queue, Trial trial, const queue::Ruling& ruling) {
  if (!ports.control.can_rerun()) return test_anew(ports, queue, trial, ruling);
  const bool first_try = trial.rerun_checks.empty();
  if (first_try) {
    trial.rerun_checks = ruling.rerun_checks;
    save_trial(ports, queue, as_restarted(trial, ports.repo.now()));
  }
  for (const auto run : ruling.rerun_runs) {
    try {
      ports.control.rerun_failed_jobs(run);
    } catch (const forge::Refused&) {
      // What it refuses a second time may be a re-run that has begun.
      if (first_try) return test_anew(ports, queue, trial, ruling);
    }
  }
}

bool calls_for_action(const Trial& trial, const queue::Ruling& ruling) {
  return ruling.result != trial.result || !ruling.rerun_runs.empty();
}

void act_on_ruling(const QueuePorts& ports, const queue::Queue& queue, Trial trial, const queue::Ruling& ruling) {
  if (!calls_for_action(trial, ruling)) return;
  // The PR's own CI no longer stands for it, so it is built again and gets its own.
  if (trial.ci_branch.empty()) return ports.repo.write([&](const Transaction& tx) { drop_trial(tx, trial); });
  if (!ruling.rerun_runs.empty()) return rerun_flaky_jobs(ports, queue, trial, ruling);
  if (ruling.result == Result::running) return save_trial(ports, queue, as_restarted(trial, ports.repo.now()));
  trial.result = ruling.result;
  trial.failure = ruling.failure;
  trial.failed_checks = ruling.failed_checks;
  save_trial(ports, queue, std::move(trial));
}

}  // namespace

std::vector<Check> diagnosed_checks(const QueuePorts& ports, const Trial& trial, const Strings& names,
                                    const std::vector<int>& fixes, Facts facts) {
  const auto& repo = ports.repo;
  const bool fresh = facts != Facts::remembered;
  auto checks = fold_checks(fresh ? fresh_ci(repo, ports.ci, trial.tested) : repo.query(store::ci_report, trial.tested),
                            repo.bot().login);
  if (fresh) confirm_marking_issues(ports, trial.tested, checks);
  if (std::ranges::any_of(checks, [](const Check& check) { return !check.kept_back_by.empty(); })) {
    if (const auto files = workflows_of(ports, trial.commit)) queue::apply_needs(checks, *files);
  }
  const auto unstable = repo.read([&](store::Db& db) { return unstable_marks(db, repo); });
  int logs = 0;
  for (auto& check : checks) {
    const bool counts = trial.purpose == queue::Purpose::try_run || queue::bears_on_trial(check, checks, names);
    if (!passed(check) && unstable_mark_of(check, unstable) != nullptr) {
      check.failure_class = FailureClass::unstable;
    } else if (is_red(check.outcome) && counts && ++logs <= most_candidate_logs_read) {
      diagnose_failure(ports, trial, fixes, check);
    }
  }
  return checks;
}

queue::Ruling mindful_of_logs(queue::Ruling ruling, const std::vector<Check>& checks, Instant now) {
  if (ruling.deadline && std::ranges::count(checks, FailureClass::undiagnosed, &Check::failure_class) > 0) {
    ruling.deadline = now + log_retry_delay;
  }
  return ruling;
}

Trial push_trial(const QueuePorts& ports, Trial trial) {
  trial.pushed = true;
  try {
    const auto pushed = ports.mirror.push({{.ref = "refs/heads/" + trial.ci_branch, .target = trial.commit}});
    if (pushed.status == git::PushStatus::pushed) return as_restarted(std::move(trial), ports.repo.now());
    // One PR may be the cause, by changing a workflow file, and splitting finds it.
    return as_failed(trial, push_refusal(pushed, trial.ci_branch, ports.repo));
  } catch (const TransientError& error) {
    // It may yet arrive, after the candidate has been swept away, and the webhook of that may be lost.
    ports.repo.write([&](const Transaction& tx) { tx.schedule(SweepLate{trial.commit}, tx.now + longest_late_push); });
    if (error.retry_at() || ports.repo.now() - trial.started_at < ports.repo.settings().queue.timeout) throw;
    return as_failed(trial, "Within `queue.timeout` it could not be pushed: " + markdown::code(error.what(), 1000));
  }
}

void save_trial(const QueuePorts& ports, const queue::Queue& queue, Trial trial) {
  ports.repo.write([&](const Transaction& tx) {
    if (trial.result == Result::failed) {
      trial.failed_at = tx.now;
      trial.excused = ports.repo.settings().mode != BotMode::active || !queue.stopped.empty();
    }
    store::update_trial(tx.db, tx.repo, trial);
    if (trial.result == Result::failed) return ask_for_sweep(tx, trial.commit);
    // That turn sets the timer for its time limit.
    if (trial.result == Result::running) return ask_for_turn(tx, queue.branch);
    change_queue(tx, queue.branch, [&](queue::Queue& timed) {
      timed.run_time += (tx.now - trial.started_at - timed.run_time) / run_times_averaged;
    });
  });
}

std::optional<Instant> follow_trials(const QueuePorts& ports, const queue::Lineup& lineup) {
  std::optional<Instant> look_again;
  for (const auto& candidate : lineup.candidates) {
    const auto& trial = candidate.trial;
    if (!trial.pushed || trial.result == Result::failed) continue;
    auto ruling = ruling_for(ports, lineup, candidate, Facts::remembered);
    if (calls_for_action(trial, ruling)) {
      ruling = ruling_for(ports, lineup, candidate, Facts::fresh);
      act_on_ruling(ports, lineup.queue, trial, ruling);
    }
    if (ruling.deadline) look_again = std::min(look_again.value_or(Instant::max()), *ruling.deadline);
  }
  return look_again;
}

bool confirm_passed(const QueuePorts& ports, const queue::Lineup& lineup, const queue::Contender& candidate) {
  const auto ruling = ruling_for(ports, lineup, candidate, Facts::fresh);
  act_on_ruling(ports, lineup.queue, candidate.trial, ruling);
  return ruling.result == Result::passed;
}

}  // namespace mergebot::engine
