#include "core/checks/run_results.hpp"

#include <algorithm>
#include <cstdint>
#include <set>
#include <tuple>
#include <utility>

#include "core/checks/checks.hpp"

namespace mergebot {
namespace {

using JobsByName = std::map<std::string_view, std::map<std::int64_t, const CheckRun*>>;

/// A step's check is filed under the commit's first run, whichever run made it, and is made anew each time.
bool was_made_anew(const CheckRun& earlier, const CheckRun& later, const WorkflowRun& run, bool anything_ran_twice) {
  if (run.outcome == Outcome::pending) return false;
  if (earlier.outcome == Outcome::pending) return later.outcome != Outcome::pending && is_passing(run.outcome);
  return later.started_at > run.updated_at ||
         (anything_ran_twice && is_passing(run.outcome) && !is_passing(earlier.outcome));
}

/// GitHub does not say which attempt a job belongs to, but each attempt makes every job anew, if only as a copy.
std::size_t jobs_an_attempt(const Namesakes& all, const WorkflowRun& run) {
  const auto attempts = static_cast<std::size_t>(std::max(run.attempt, 1));
  const auto in_the_latest = std::ranges::count_if(
      all, [&](const CheckRun* job) { return run.started_at != Instant{} && job->started_at > run.started_at; });
  return std::max((all.size() + attempts - 1) / attempts, static_cast<std::size_t>(in_the_latest));
}

std::vector<Namesakes> split_into_attempts(const Namesakes& all, const WorkflowRun& run, bool anything_ran_twice) {
  const auto most = jobs_an_attempt(all, run);
  std::vector<Namesakes> attempts;
  for (auto job = all.rbegin(); job != all.rend(); ++job) {
    const auto joins = [&](const Namesakes& later) {
      if ((*job)->attempt != 0) return (*job)->attempt == later.back()->attempt;
      return later.size() < most && !was_made_anew(**job, *later.back(), run, anything_ran_twice);
    };
    if (attempts.empty() || !joins(attempts.back())) attempts.emplace_back();
    attempts.back().push_back(*job);
  }
  std::ranges::reverse(attempts);
  return attempts;
}

template <typename Test>
bool any_latest_job(const RunResults& results, const Test& test) {
  return std::ranges::any_of(results.jobs,
                             [&](const auto& named) { return std::ranges::any_of(named.second.back(), test); });
}

std::optional<Outcome> outcome_beyond_jobs(const RunResults& results) {
  const auto& run = *results.run;
  if (run.outcome == Outcome::pending) return Outcome::pending;
  if (is_passing(run.outcome)) return std::nullopt;
  if (run.outcome == Outcome::action_required || run.outcome == Outcome::startup_failure) return run.outcome;

  // The job that failed it may be one whose end has not been reported yet.
  if (any_latest_job(results, [](const CheckRun* job) { return job->outcome == Outcome::pending; })) {
    return Outcome::pending;
  }
  const auto explains = [&](const CheckRun* job) {
    return run.outcome == Outcome::cancelled ? job->outcome == Outcome::cancelled || job->outcome == Outcome::timed_out
                                             : !is_passing(job->outcome);
  };
  if (any_latest_job(results, explains)) return std::nullopt;
  const bool new_attempt_began = std::ranges::any_of(results.jobs, [&](const auto& named) {
    return std::cmp_greater(named.second.size(), run.attempt) && std::ranges::any_of(named.second.front(), explains) &&
           named.second.back().front()->started_at > run.updated_at;
  });
  return new_attempt_began ? Outcome::pending : run.outcome;
}

// Of two reports of one thing, the later is kept whatever their order.
std::map<std::int64_t, const WorkflowRun*> distinct_runs(const CiReport& report) {
  const auto recency = [](const WorkflowRun& run) { return std::tuple(run.attempt, run.updated_at, run.outcome); };
  std::map<std::int64_t, const WorkflowRun*> runs;
  for (const auto& run : report.runs) {
    auto& kept = runs[run.id];
    if (kept == nullptr || recency(*kept) < recency(run)) kept = &run;
  }
  return runs;
}

std::map<std::int64_t, JobsByName> distinct_jobs(const CiReport& report) {
  std::map<std::int64_t, JobsByName> of_run;
  for (const auto& job : report.check_runs) {
    if (!job.in_workflow()) continue;
    auto& kept = of_run[job.suite_id][job.name][job.id];
    if (kept == nullptr || std::tie(kept->completed_at, kept->outcome) < std::tie(job.completed_at, job.outcome)) {
      kept = &job;
    }
  }
  return of_run;
}

}  // namespace

bool really_runs(Outcome outcome) { return outcome != Outcome::skipped && outcome != Outcome::cancelled; }

bool RunResults::runs(std::string_view job) const {
  const auto found = jobs.find(job);
  return found != jobs.end() && std::ranges::any_of(found->second, [](const Namesakes& attempt) {
           return std::ranges::any_of(attempt, really_runs, &CheckRun::outcome);
         });
}

bool RunResults::runs_any_job() const {
  return std::ranges::any_of(jobs, [&](const auto& named) { return runs(named.first); });
}

bool RunResults::is_retrying(const CheckRun& job) const {
  if (run->outcome != Outcome::pending || is_passing(job.outcome) || job.outcome == Outcome::pending) return false;
  if (job.attempt != 0) return job.attempt < run->attempt;
  const auto began = run->started_at == Instant{} ? run->updated_at : run->started_at;
  return std::cmp_less(jobs.at(job.name).size(), run->attempt) && job.completed_at <= began;
}

SortedJobs sort_jobs(const CiReport& report) {
  const auto runs = distinct_runs(report);
  auto jobs = distinct_jobs(report);
  std::set<std::pair<std::string_view, std::string_view>> seen;
  const bool anything_ran_twice = std::ranges::any_of(runs, [&](const auto& each) {
    return each.second->attempt > 1 || !seen.emplace(each.second->path, each.second->event).second;
  });

  SortedJobs sorted;
  for (const auto& [id, run] : runs) {
    auto& results = sorted.runs.emplace_back(RunResults{.run = run});
    for (const auto& [name, by_id] : jobs[run->suite_id]) {
      const auto all = mapped(by_id, [](const auto& each) { return each.second; });
      results.jobs[name] = split_into_attempts(all, *run, anything_ran_twice);
    }
    jobs.erase(run->suite_id);
    results.beyond_jobs = outcome_beyond_jobs(results);
  }
  for (const auto& [run, by_name] : jobs) {
    for (const auto& [name, by_id] : by_name) sorted.early.push_back(by_id.rbegin()->second);
  }
  return sorted;
}

}  // namespace mergebot
