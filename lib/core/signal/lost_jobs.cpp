#include "core/signal/lost_jobs.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "core/checks/checks.hpp"
#include "core/checks/job_conditions.hpp"
#include "core/diagnosis/shards.hpp"

namespace mergebot {
namespace {

struct RunWithJobs {
  WorkflowRun run;
  std::map<std::string, Outcome> jobs;  // by their own names, as a workflow's name can change
  bool pending = false;

  [[nodiscard]] const std::string& title() const { return run.name.empty() ? run.path : run.name; }

  [[nodiscard]] bool never_started() const {
    return run.outcome == Outcome::startup_failure || (run.outcome == Outcome::failure && jobs.empty());
  }

  [[nodiscard]] bool ran_to_its_end() const {
    const bool stopped =
        run.outcome == Outcome::cancelled || run.outcome == Outcome::stale || run.outcome == Outcome::action_required;
    return !pending && !stopped && !never_started() && !jobs.empty();
  }
};

std::map<std::string, RunWithJobs> runs_by_file(const CiReport& report) {
  std::map<std::string, RunWithJobs> latest;
  for (const auto& run : report.runs) {
    auto& kept = latest[run.path].run;
    if (std::tie(kept.id, kept.attempt, kept.updated_at) < std::tie(run.id, run.attempt, run.updated_at)) kept = run;
  }
  for (const auto& check : fold_checks(report, "")) {
    const auto found = latest.find(check.workflow_path);
    if (found == latest.end()) continue;
    auto& workflow = found->second;
    workflow.pending = workflow.pending || check.outcome == Outcome::pending;
    if (check.kind != CheckKind::job) continue;
    const auto [job, is_new] = workflow.jobs.emplace(check.job, check.outcome);
    if (!is_new && job->second == Outcome::skipped) job->second = check.outcome;
  }
  return latest;
}

/// A skipped job is listed once, before its matrix is expanded or the workflow that it calls is read.
bool was_skipped_as(const std::string& job, const std::string& skipped) {
  const auto stem = without_matrix(skipped);
  const bool unexpanded = stem == skipped || contains(skipped, "${{");
  return without_shard(job) == without_shard(skipped) || job.starts_with(skipped + " / ") ||
         (unexpanded && without_matrix(job) == stem);
}

void add_lost_jobs(const RunWithJobs& base, const RunWithJobs& head, std::vector<LostJob>& lost) {
  std::set<std::string> accounted_for;
  Strings skipped;
  for (const auto& [name, outcome] : head.jobs) {
    if (outcome == Outcome::skipped) {
      skipped.push_back(name);
    } else {
      accounted_for.insert(without_shard(name));
    }
  }
  for (const auto& job : base.jobs) {
    if (job.second == Outcome::skipped || !accounted_for.insert(without_shard(job.first)).second) continue;
    const auto stands_for_it = [&](const std::string& name) { return was_skipped_as(job.first, name); };
    lost.push_back(
        {base.title() + " / " + job.first, std::ranges::any_of(skipped, stands_for_it), base.run.path, job.first});
  }
}

}  // namespace

CiComparison compare_ci(const CiReport& base, const CiReport& head) {
  CiComparison comparison;
  const auto before = runs_by_file(base);
  for (const auto& [file, here] : runs_by_file(head)) {
    if (here.never_started()) comparison.not_started.push_back(here.run);
    const auto there = before.find(file);
    if (there == before.end() || !there->second.ran_to_its_end() || !here.ran_to_its_end()) continue;
    comparison.comparable.push_back({there->second.run, here.run});
    add_lost_jobs(there->second, here, comparison.lost_jobs);
  }
  return comparison;
}

void leave_out_push_only_jobs(CiComparison& comparison, const WorkflowFiles& files) {
  for (auto& runs : comparison.comparable) {
    const auto is_push_only = [&](const LostJob& lost) {
      return lost.workflow_path == runs.base.path &&
             never_runs(files, runs.base.path, lost.job, {runs.head.event, runs.head.branch});
    };
    runs.has_push_only_jobs = std::erase_if(comparison.lost_jobs, is_push_only) > 0;
  }
}

}  // namespace mergebot
