#include "engine/features/queue/trials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/errors.hpp"
#include "base/markdown.hpp"
#include "core/diagnosis/shards.hpp"
#include "core/queue/ruling.hpp"
#include "core/trunk/flakiness.hpp"
#include "engine/facts/job_failures.hpp"
#include "engine/features/queue/tasks.hpp"
#include "engine/landing/refusals.hpp"
#include "engine/repo/picture.hpp"
#include "store/ci.hpp"
#include "store/queues.hpp"
#include "store/trunk.hpp"

namespace mergebot::engine {
namespace {

using queue::Result;
using queue::Trial;

/// More failures than this are no accident, and their logs are not read.
constexpr int most_candidate_logs_read = 10;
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
  return flaky_evidence(failures.signatures, history).has_value();
}

void diagnose_candidate(const QueuePorts& ports, const Sha& commit, std::vector<Check>& checks) {
  int logs = 0;
  for (auto& check : checks) {
    if (!is_red(check.outcome) || !queue::bears_on_candidate(check, checks, ports.repo.settings().queue)) continue;
    if (++logs > most_candidate_logs_read) return;
    const auto failures = try_failures_of(ports.repo, ports.logs, commit, check);
    check.failure_class = FailureClass::undiagnosed;
    if (!failures) continue;
    check.failure_line = failures->line;
    check.failure_class =
        says_nothing_of_the_code(ports, check, *failures) ? FailureClass::flaky : FailureClass::new_failure;
  }
}

queue::Ruling ruling_for(const QueuePorts& ports, const Trial& trial, const CiReport& report) {
  auto checks = fold_checks(report, ports.repo.bot().login);
  diagnose_candidate(ports, trial.tested, checks);
  auto ruling = queue::rule_on(trial, checks, ports.repo.settings(), ports.repo.now());
  if (ruling.deadline && std::ranges::count(checks, FailureClass::undiagnosed, &Check::failure_class) > 0) {
    ruling.deadline = ports.repo.now() + log_retry_delay;
  }
  return ruling;
}

void save_result(const QueuePorts& ports, const std::string& branch, Trial trial, Result result,
                 std::string failure = {}) {
  ports.repo.write([&](const Transaction& tx) {
    if (result == Result::passed && trial.result == Result::running) {
      auto timed = store::queue_of(tx.db, tx.repo, branch);
      timed.run_time += (tx.now - trial.started_at - timed.run_time) / run_times_averaged;
      store::save_queue(tx.db, tx.repo, timed);
    }
    if (result == Result::running) trial.started_at = tx.now;
    trial.result = result;
    trial.failure = std::move(failure);
    store::save_trial(tx.db, tx.repo, branch, trial);
    if (result == Result::failed) ask_for_sweep(tx, trial.commit);
    // That turn sets the timer for its time limit.
    if (result == Result::running) ask_for_turn(tx, branch);
  });
}

void rerun_flaky_jobs(const QueuePorts& ports, const std::string& branch, Trial trial, const queue::Ruling& ruling) {
  const bool first_try = trial.rerun_checks.empty();
  if (first_try) {
    trial.rerun_checks = ruling.rerun_checks;
    save_result(ports, branch, trial, Result::running);
  }
  for (const auto run : ruling.rerun_runs) {
    try {
      ports.control.rerun_failed_jobs(run);
    } catch (const forge::Refused& refusal) {
      // What it refuses a second time may be a re-run that has begun.
      if (!first_try) continue;
      return save_result(ports, branch, trial, Result::failed,
                         fmt::format("A failure looked unrelated, but GitHub refused to run it again: {}. An admin "
                                     "can give the bot the permission \"Actions: write\".",
                                     markdown::code(refusal.what())));
    }
  }
}

bool calls_for_action(const Trial& trial, const queue::Ruling& ruling) {
  return ruling.result != trial.result || !ruling.rerun_runs.empty();
}

void act_on_ruling(const QueuePorts& ports, const queue::Lineup& lineup, const Trial& trial,
                   const queue::Ruling& ruling) {
  if (!calls_for_action(trial, ruling)) return;
  if (trial.ci_branch.empty()) {
    // The PR's own CI no longer stands for it, so it is built again and gets its own.
    ports.repo.write(
        [&](const Transaction& tx) { store::forget_queue_build(tx.db, tx.repo, lineup.entry(trial.length).pull); });
  } else if (ruling.rerun_runs.empty()) {
    save_result(ports, lineup.queue.branch, trial, ruling.result, ruling.failure);
  } else {
    rerun_flaky_jobs(ports, lineup.queue.branch, trial, ruling);
  }
}

}  // namespace

void start_trials(const QueuePorts& ports, const queue::Lineup& lineup, const std::vector<int>& lengths) {
  const auto& branch = lineup.queue.branch;
  ports.repo.write([&](const Transaction& tx) {
    for (const int length : lengths) {
      const auto& entry = lineup.entry(length);
      const auto& commit = lineup.commit_at(length);
      const Trial own{commit, queue::candidate_branch(branch, entry.pull, commit), commit, false, tx.now};
      const Trial borrowed{commit, "", entry.tested_head, true, tx.now, Result::passed};
      store::save_trial(tx.db, tx.repo, branch, entry.tested_head.empty() ? own : borrowed);
    }
  });
}

void push_trial(const QueuePorts& ports, const std::string& branch, Trial trial) {
  git::PushResult pushed;
  try {
    pushed = ports.mirror.push({{.ref = "refs/heads/" + trial.ci_branch, .target = trial.commit}});
  } catch (const TransientError& error) {
    // It may yet arrive, after the candidate has been swept away, and the webhook of that may be lost.
    ports.repo.write([&](const Transaction& tx) { tx.schedule(SweepLate{trial.commit}, tx.now + longest_late_push); });
    if (error.retry_at() || ports.repo.now() - trial.started_at < ports.repo.settings().queue.timeout) throw;
    trial.pushed = true;
    return save_result(ports, branch, trial, Result::failed,
                       "Within `queue.timeout` it could not be pushed: " + markdown::code(error.what(), 1000));
  }
  trial.pushed = true;
  if (pushed.status == git::PushStatus::pushed) return save_result(ports, branch, trial, Result::running);
  // One PR may be the cause, by changing a workflow file, and splitting finds it.
  save_result(ports, branch, trial, Result::failed, push_refusal(pushed, trial.ci_branch, ports.repo.bot().login));
}

std::optional<Instant> follow_trials(const QueuePorts& ports, const queue::Lineup& lineup) {
  std::optional<Instant> look_again;
  for (const auto& trial : lineup.trials) {
    if (!trial.pushed || trial.result == Result::failed) continue;
    auto ruling = ruling_for(ports, trial, ports.repo.query(store::ci_report, trial.tested));
    if (calls_for_action(trial, ruling)) {
      ruling = ruling_for(ports, trial, fresh_ci(ports.repo, ports.ci, trial.tested));
      act_on_ruling(ports, lineup, trial, ruling);
    }
    if (ruling.deadline) look_again = std::min(look_again.value_or(Instant::max()), *ruling.deadline);
  }
  return look_again;
}

bool confirm_passed(const QueuePorts& ports, const queue::Lineup& lineup, const Trial& trial) {
  const auto ruling = ruling_for(ports, trial, fresh_ci(ports.repo, ports.ci, trial.tested));
  act_on_ruling(ports, lineup, trial, ruling);
  return ruling.result == Result::passed;
}

}  // namespace mergebot::engine
