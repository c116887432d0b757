#include "simulation/actions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace mergebot::simulation {
namespace {

CiHabits random_habits(Random& random) {
  CiHabits habits;
  habits.jobs = random.percent(25) ? Strings{"build", "test"} : Strings{"build"};
  habits.lints = random.percent(25);
  habits.on_push = random.percent(25);
  habits.skips_own_twin = habits.on_push && random.percent(40);
  habits.on_label = random.percent(25);
  habits.skips_drafts = random.percent(50);
  habits.on_edit = random.percent(40);
  habits.has_quick_status = random.percent(25);
  habits.late_percent = random.one_of({0, 0, 30, 70});
  habits.duplicate_percent = random.one_of({0, 0, 10, 40});
  return habits;
}

std::string workflow_path(const std::string& name) { return fmt::format(".github/workflows/{}.yml", name); }

std::string condition_of_jobs(const CiHabits& habits) {
  Strings conditions{"success()"};
  if (habits.on_label) conditions.emplace_back("github.event.action != 'labeled'");
  if (habits.skips_drafts) conditions.emplace_back("!github.event.pull_request.draft");
  if (habits.skips_own_twin) {
    conditions.emplace_back("github.event.pull_request.head.repo.full_name != github.repository");
  }
  return join(conditions, " && ");
}

}  // namespace

Actions::Actions(const Clock& clock, Random& random, const Tick& tick, Announce announce)
    : habits(random_habits(random)), clock_(clock), random_(random), tick_(tick), announce_(std::move(announce)) {}

Instant Actions::now() const { return std::chrono::floor<std::chrono::seconds>(clock_.now()); }

Files Actions::workflow_files() const {
  const auto on_pull = fmt::format("  pull_request: {{types: [opened, synchronize, reopened{}",
                                   habits.on_edit ? ", edited, ready_for_review" : "");
  auto text =
      fmt::format("name: {}\non:\n{}{}]}}\n  push: {{branches: ['mergebot/queue/**', 'mergebot/try/**'{}]}}\njobs:\n",
                  mandatory_workflow, on_pull, habits.on_label ? ", labeled" : "", habits.on_push ? ", 'topic-*'" : "");
  for (const auto& job : habits.jobs) text += fmt::format("  {}:\n    if: {}\n", job, condition_of_jobs(habits));
  Files files{{workflow_path(mandatory_workflow), text}};
  if (habits.lints) {
    files[workflow_path("lint")] = fmt::format("name: lint\non:\n{}]}}\njobs:\n  style: {{runs-on: any}}\n", on_pull);
  }
  return files;
}

std::map<std::string, Strings> Actions::workflows() const {
  std::map<std::string, Strings> all{{mandatory_workflow, habits.jobs}};
  if (habits.lints) all["lint"] = {"style"};
  return all;
}

void Actions::trigger(Trigger trigger, const Pull& pull, const Sha& merged_tree) {
  if (trigger == Trigger::new_head && habits.has_quick_status) {
    statuses_.push_back({.id = ++last_id_,
                         .context = "cla",
                         .head = pull.head,
                         .outcome = Outcome::success,
                         .creator = "cla[bot]",
                         .created_at = now()});
    announce_(statuses_.back());
  }
  const bool listens = trigger == Trigger::labeled ? habits.on_label : trigger != Trigger::edited || habits.on_edit;
  if (!listens || !pull.open || merged_tree.empty()) return;
  HostedRun wanted{.run = {.event = "pull_request",
                           .branch = pull.head_branch,
                           .head = pull.head,
                           .pull = pull.from_fork ? 0 : pull.number},
                   .base = pull.base,
                   .tree = merged_tree};
  // A run that an edit starts is never created within the edit's second.
  const auto is_late = [&] { return trigger == Trigger::edited || random_.percent(habits.late_percent); };
  if (habits.lints && trigger != Trigger::labeled) start(wanted, "lint", is_late());
  wanted.skips =
      trigger == Trigger::labeled || (habits.skips_drafts && pull.draft) || (habits.skips_own_twin && !pull.from_fork);
  start(wanted, mandatory_workflow, is_late());
  if (!starts || !random_.percent(habits.duplicate_percent) || trigger == Trigger::labeled) return;
  auto& older = runs.back();
  start(wanted, mandatory_workflow, is_late());
  if (random_.percent(80)) cancel(random_.percent(50) ? older : runs.back());
}

void Actions::pushed_to_topic(const std::string& branch, const git::Commit& commit) {
  if (!habits.on_push) return;
  start({.run = {.event = "push", .branch = branch, .head = commit.id}, .tree = commit.tree}, mandatory_workflow,
        random_.percent(habits.late_percent));
}

void Actions::pushed_to_candidate(const std::string& branch, const git::Commit& commit) {
  const bool skips = random_.percent(4);
  start({.run = {.event = "push", .branch = branch, .head = commit.id}, .tree = commit.tree, .skips = skips},
        mandatory_workflow, random_.percent(habits.late_percent));
}

void Actions::start(HostedRun wanted, const std::string& workflow, bool late) {
  if (!starts) return;
  wanted.run.name = workflow;
  wanted.run.path = workflow_path(workflow);
  wanted.run.url = "https://hub.invalid/run";
  wanted.job_names = workflows().at(workflow);
  wanted.triggered = tick_;
  runs.push_back(std::move(wanted));
  if (!late) create(runs.back());
}

void Actions::create_late_runs() {
  for (auto& each : runs) {
    if (!each.exists()) create(each);
  }
}

void Actions::create(HostedRun& hosted) {
  hosted.run.id = hosted.run.suite_id = ++last_id_;
  hosted.run.created_at = hosted.run.started_at = now();
  set_outcome(hosted, Outcome::pending);
  for (const auto& name : hosted.job_names) add_job(hosted, name, Outcome::pending);
  if (!hosted.skips || random_.percent(25)) return;
  while (hosted.going()) finish_job(hosted, Outcome::skipped);
}

void Actions::add_job(HostedRun& hosted, const std::string& name, Outcome outcome) {
  hosted.jobs.push_back({.id = ++last_id_,
                         .suite_id = hosted.run.suite_id,
                         .name = name,
                         .app = "github-actions",
                         .head = hosted.run.head,
                         .outcome = outcome,
                         .url = "https://hub.invalid/job",
                         .started_at = now(),
                         .completed_at = outcome == Outcome::pending ? Instant{} : now(),
                         .attempt = hosted.run.attempt});
  announce_(hosted.jobs.back());
}

void Actions::set_outcome(HostedRun& hosted, Outcome outcome) {
  hosted.run.outcome = outcome;
  hosted.run.updated_at = now();
  announce_(hosted.run);
}

void Actions::finish_job(HostedRun& hosted, Outcome outcome) {
  auto& jobs = hosted.jobs;
  const auto job = std::ranges::find(jobs, Outcome::pending, &CheckRun::outcome);
  if (job == jobs.end()) return;
  job->outcome = hosted.skips ? Outcome::skipped : outcome;
  job->completed_at = now();
  hosted.results.push_back({announce_(*job), job->name, job->outcome});
  if (std::ranges::count(jobs, Outcome::pending, &CheckRun::outcome) > 0) return;
  const auto bad = std::find_if(jobs.end() - std::ssize(hosted.job_names), jobs.end(),
                                [](const CheckRun& each) { return each.outcome != Outcome::success; });
  set_outcome(hosted, bad == jobs.end() ? Outcome::success : bad->outcome);
}

void Actions::cancel(HostedRun& hosted) {
  while (hosted.going()) finish_job(hosted, Outcome::cancelled);
}

void Actions::rerun(HostedRun& hosted) {
  const std::vector<CheckRun> former(hosted.jobs.end() - std::ssize(hosted.job_names), hosted.jobs.end());
  ++hosted.run.attempt;
  hosted.run.started_at = now();
  set_outcome(hosted, Outcome::pending);
  for (const auto& job : former) {
    add_job(hosted, job.name, job.outcome == Outcome::success ? Outcome::success : Outcome::pending);
  }
}

CiReport Actions::report_on(const Sha& commit) const {
  CiReport report;
  for (const auto& each : runs) {
    if (!each.exists() || each.run.head != commit) continue;
    report.runs.push_back(each.run);
    report.check_runs.insert(report.check_runs.end(), each.jobs.begin(), each.jobs.end());
  }
  for (const auto& status : statuses_) {
    if (status.head == commit) report.statuses.push_back(status);
  }
  return report;
}

}  // namespace mergebot::simulation
