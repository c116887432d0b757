#include "simulation/what_ran.hpp"

#include <algorithm>
#include <vector>

namespace mergebot::simulation {
namespace {

/// One time that a job did its work to the end.
struct Execution {
  const HostedRun* in = nullptr;
  Tick ended = 0;
  bool passed = false;
};
using Executions = std::vector<Execution>;

Executions executions_of(const Hub& hub, const Sha& commit, const std::string& workflow, const std::string& job,
                         Tick tick) {
  Executions found;
  for (const auto& hosted : hub.actions.runs) {
    if (hosted.run.head != commit || hosted.run.name != workflow) continue;
    for (const auto& result : hosted.results) {
      const bool worked = result.outcome == Outcome::success || result.outcome == Outcome::failure;
      if (worked && result.job == job && result.tick <= tick) {
        found.push_back({&hosted, result.tick, result.outcome == Outcome::success});
      }
    }
  }
  return found;
}

bool job_was_cancelled(const Hub& hub, const Sha& commit, const std::string& workflow, const std::string& job,
                       Tick tick) {
  return std::ranges::any_of(hub.actions.runs, [&](const HostedRun& hosted) {
    return hosted.run.head == commit && hosted.run.name == workflow &&
           std::ranges::any_of(hosted.results, [&](const JobResult& result) {
             return result.job == job && result.outcome == Outcome::cancelled && result.tick <= tick;
           });
  });
}

/// Only a later pass of the same test makes up for a failure, and another event is another test.
bool has_standing_failure(const Executions& executions) {
  return std::ranges::any_of(executions, [&](const Execution& failure) {
    return !failure.passed && std::ranges::none_of(executions, [&](const Execution& other) {
      return other.passed && other.in->run.event == failure.in->run.event &&
             (other.ended > failure.ended || other.in->run.id > failure.in->run.id);
    });
  });
}

/// A run against another base is as good if this base, at some time, would have given it the same tree.
bool tested_this_pull(Hub& hub, const Execution& execution, const Pull& pull) {
  const auto& hosted = *execution.in;
  if (hosted.base.empty() || hosted.base == pull.base) return true;
  return execution.passed && std::ranges::any_of(hub.branches.at(pull.base), [&](const Sha& tip) {
           return hub.history.place(pull.head, tip, tip) == hosted.tree;
         });
}

/// A push tests the head alone, so it does not stand for a test of the merge that is on its way.
bool merge_is_yet_to_be_tested(const Hub& hub, const Pull& pull, const std::string& workflow, const std::string& job,
                               Tick tick) {
  return std::ranges::any_of(hub.actions.runs, [&](const HostedRun& hosted) {
    const auto ends_it = [&](const JobResult& result) { return result.job == job && result.tick <= tick; };
    return hosted.run.head == pull.head && hosted.run.name == workflow && hosted.base == pull.base && !hosted.skips &&
           hosted.triggered <= tick && std::ranges::none_of(hosted.results, ends_it);
  });
}

std::string lack_of_job(Hub& hub, const Pull& pull, const std::string& workflow, const std::string& job, Tick tick,
                        const Excuse& excuse) {
  auto executions = executions_of(hub, pull.head, workflow, job, tick);
  const bool ran_at_all = !executions.empty();
  std::erase_if(executions, [&](const Execution& each) { return !tested_this_pull(hub, each, pull); });
  if (has_standing_failure(executions)) return excuse(workflow, job) ? "" : "though a job had failed";
  const bool merge_was_tested =
      std::ranges::any_of(executions, [](const Execution& each) { return !each.in->base.empty(); });
  if (!merge_was_tested && merge_is_yet_to_be_tested(hub, pull, workflow, job, tick)) {
    return "while a job was still to run";
  }
  if (!executions.empty()) return "";
  if (workflow != mandatory_workflow && job_was_cancelled(hub, pull.head, workflow, job, tick) && excuse(workflow, job))
    return "";
  return ran_at_all ? "though a job had run only against a former base" : "though a job had never really run";
}

}  // namespace

std::string lack_of_testing(Hub& hub, const Pull& pull, Tick tick, const Excuse& excuse) {
  for (const auto& [workflow, jobs] : hub.actions.workflows()) {
    for (const auto& job : jobs) {
      if (auto lack = lack_of_job(hub, pull, workflow, job, tick, excuse); !lack.empty()) return lack;
    }
  }
  return "";
}

bool tree_had_passed(const Hub& hub, const Sha& commit, Tick tick) {
  const auto& tree = hub.history.commit(commit).tree;
  return std::ranges::all_of(hub.actions.habits.jobs, [&](const std::string& job) {
    auto executions = executions_of(hub, commit, mandatory_workflow, job, tick);
    std::erase_if(executions, [&](const Execution& each) { return each.in->tree != tree; });
    return !executions.empty() && !has_standing_failure(executions);
  });
}

bool job_had_failed(const Hub& hub, const Sha& commit, const std::string& workflow, const std::string& job, Tick tick) {
  return !std::ranges::all_of(executions_of(hub, commit, workflow, job, tick), &Execution::passed) ||
         (workflow != mandatory_workflow && job_was_cancelled(hub, commit, workflow, job, tick));
}

}  // namespace mergebot::simulation
