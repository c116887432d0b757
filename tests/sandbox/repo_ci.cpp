#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "sandbox/events.hpp"
#include "sandbox/state.hpp"

namespace mergebot::sandbox {
namespace {

bool passed(Outcome outcome) {
  return outcome == Outcome::success || outcome == Outcome::skipped || outcome == Outcome::neutral;
}

std::vector<StoredCheck*> latest_jobs(RepoState& repo, const WorkflowRun& run) {
  std::vector<StoredCheck*> jobs;
  for (auto& [id, stored] : repo.checks) {
    if (stored.run == run.id && stored.attempt == run.attempt) jobs.push_back(&stored);
  }
  return jobs;
}

/// Finishes the suite's pending check of that name, or else adds one.
StoredCheck& record_check(RepoState& repo, CheckRun check) {
  check.started_at = repo.site.now();
  check.completed_at = check.outcome == Outcome::pending ? Instant() : repo.site.now();
  for (const auto& [id, stored] : repo.checks) {
    const CheckRun& known = stored.check;
    if (known.suite_id != check.suite_id || known.name != check.name || known.outcome != Outcome::pending) continue;
    check.id = id;
    check.started_at = known.started_at;
  }
  if (check.id == 0) check.id = repo.site.next_id();
  check.url = fmt::format("{}/runs/{}", repo.url(), check.id);
  StoredCheck& stored = repo.checks[check.id];
  stored.check = check;
  return stored;
}

void record_job(RepoState& repo, const WorkflowRun& run, const Job& job) {
  StoredCheck& stored = record_check(
      repo, {.suite_id = run.suite_id, .name = job.name, .app = actions_app, .head = run.head, .outcome = job.outcome});
  stored.check.url = fmt::format("{}/job/{}", run.url, stored.check.id);
  stored.check.queued = job.queued && job.outcome == Outcome::pending;
  stored.left_in_progress = job.left_in_progress;
  stored.run = run.id;
  stored.attempt = run.attempt;
  stored.log = job.log;
  stored.annotations = job.annotations;
  announce_check(repo, stored);
}

void set_run_outcome(RepoState& repo, WorkflowRun& run, Outcome outcome) {
  run.outcome = outcome;
  run.updated_at = repo.site.now();
  announce_run(repo, run);
}

void end_run_if_done(RepoState& repo, StoredRun& stored) {
  if (stored.more_to_come) return;
  Outcome outcome = Outcome::success;
  for (const StoredCheck* job : latest_jobs(repo, stored.run)) {
    const Outcome own = job->check.outcome;
    if (own == Outcome::pending) return;
    if (!passed(own) && outcome != Outcome::failure) outcome = own == Outcome::cancelled ? own : Outcome::failure;
  }
  set_run_outcome(repo, stored.run, outcome);
}

/// Fills in what would have set the run off.
void guess_trigger(const RepoState& repo, WorkflowRun& run) {
  std::string branch;
  for (const auto& [name, tip] : repo.git.refs("refs/heads/")) {
    if (tip == run.head && branch != repo.default_branch) branch = name;
  }
  std::string event = "push";
  for (const auto& [number, topic] : repo.topics) {
    if (!topic.pull.open || topic.pull.head != run.head || run.event == "push") continue;
    branch = topic.pull.head_branch;
    event = "pull_request";
    run.title = topic.pull.title;
  }
  if (run.event.empty()) run.event = event;
  if (run.branch.empty()) run.branch = branch.empty() ? repo.default_branch : branch;
}

std::string zip_of(const Files& files, const std::filesystem::path& scratch) {
  zip_t* archive = zip_open(scratch.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  if (archive == nullptr) throw std::runtime_error("cannot create " + scratch.string());
  for (const auto& [path, file] : files) {
    zip_file_add(archive, path.c_str(), zip_source_buffer(archive, file.content.data(), file.content.size(), 0), 0);
  }
  if (zip_close(archive) != 0) throw std::runtime_error("cannot write " + scratch.string());
  std::ostringstream bytes;
  bytes << std::ifstream(scratch, std::ios::binary).rdbuf();
  return bytes.str();
}

}  // namespace

std::int64_t RepoState::suite_for(const Sha& head, const std::string& app) {
  for (const auto& suite : suites) {
    if (suite.head == head && suite.app == app) return suite.id;
  }
  suites.push_back({site.next_id(), head, app, site.now()});
  return suites.back().id;
}

std::int64_t Repo::start_run(const NewRun& run) {
  const auto lock = state_->lock();
  const auto id = state_->site.next_id();
  StoredRun& stored = state_->runs[id];
  stored.more_to_come = run.more_to_come;
  stored.run_name = run.run_name;
  stored.indexed = run.indexed;
  state_->suites.push_back({state_->site.next_id(), run.head, actions_app, state_->site.now()});
  stored.run = {.id = id,
                .suite_id = state_->suites.back().id,
                .name = run.name,
                .path = run.path.empty() ? ".github/workflows/" + run.name + ".yml" : run.path,
                .event = run.event,
                .branch = run.branch,
                .head = run.head,
                .url = fmt::format("{}/actions/runs/{}", url(), id),
                .created_at = state_->site.now(),
                .started_at = state_->site.now()};
  guess_trigger(*state_, stored.run);
  set_run_outcome(*state_, stored.run, run.outcome.value_or(Outcome::pending));
  for (const auto& job : run.jobs) record_job(*state_, stored.run, job);
  if (!run.jobs.empty()) end_run_if_done(*state_, stored);
  return id;
}

void Repo::report_job(std::int64_t run, const Job& job) {
  const auto lock = state_->lock();
  StoredRun& stored = found_in(state_->runs, run);
  if (stored.run.outcome != Outcome::pending) throw Rejected(422, "The run has ended");
  record_job(*state_, stored.run, job);
  end_run_if_done(*state_, stored);
}

void Repo::finish_run(std::int64_t run, Outcome outcome) {
  const auto lock = state_->lock();
  StoredRun& stored = found_in(state_->runs, run);
  for (const StoredCheck* job : latest_jobs(*state_, stored.run)) {
    if (job->check.outcome == Outcome::pending) record_job(*state_, stored.run, {job->check.name, outcome});
  }
  stored.more_to_come = false;
  end_run_if_done(*state_, stored);
}

void Repo::rerun_failed_jobs(std::int64_t run) {
  const auto lock = state_->lock();
  WorkflowRun& again = found_in(state_->runs, run).run;
  if (again.outcome == Outcome::pending) throw Rejected(403, "This workflow is already running");
  const auto jobs = latest_jobs(*state_, again);
  if (jobs.empty() || passed(again.outcome)) throw Rejected(403, "This workflow run cannot be retried");
  ++again.attempt;
  again.started_at = state_->site.now();
  set_run_outcome(*state_, again, Outcome::pending);
  for (const StoredCheck* job : jobs) {
    const CheckRun& check = job->check;
    record_job(*state_, again,
               passed(check.outcome) ? Job{check.name, check.outcome, job->log} : Job{check.name, Outcome::pending});
  }
}

std::int64_t Repo::add_artifact(std::int64_t run, const std::string& name, const Files& files) {
  const auto lock = state_->lock();
  const auto id = state_->site.next_id();
  state_->artifacts[id] = {run, name, zip_of(files, state_->site.directory / fmt::format("{}.zip", id))};
  return id;
}

void Repo::expire_artifact(std::int64_t id) {
  const auto lock = state_->lock();
  found_in(state_->artifacts, id).expired = true;
}

void Repo::disable_workflow(const std::string& path) {
  const auto lock = state_->lock();
  state_->disabled_workflows.insert(path);
}

std::int64_t Repo::report_check(const NewCheck& check) {
  const auto lock = state_->lock();
  if (check.summary.size() > 65535) throw Rejected(422, "Only 65535 characters are allowed");
  StoredCheck& stored = record_check(*state_, {.suite_id = state_->suite_for(check.head, check.app),
                                               .name = check.name,
                                               .app = check.app,
                                               .head = check.head,
                                               .outcome = check.outcome});
  stored.title = check.title;
  stored.summary = check.summary;
  stored.text = check.text;
  stored.annotations = check.annotations;
  announce_check(*state_, stored);
  return stored.check.id;
}

void Repo::set_status(const Sha& head, const std::string& context, Outcome outcome, const std::string& by,
                      const std::string& description) {
  const auto lock = state_->lock();
  const auto id = state_->site.next_id();
  const auto link = fmt::format("{}/statuses/{}", state_->site.storage_url, id);
  state_->statuses.push_back({id, context, head, outcome, link, description, by, state_->site.now()});
  announce_status(*state_, state_->statuses.back());
}

WorkflowRun Repo::run(std::int64_t id) const {
  const auto lock = state_->lock();
  return found_in(state_->runs, id).run;
}

CiReport Repo::ci(const Sha& head) const {
  const auto lock = state_->lock();
  CiReport report;
  for (const auto& [id, stored] : state_->runs) {
    if (stored.run.head == head) report.runs.push_back(stored.run);
  }
  for (const auto& [id, stored] : state_->checks) {
    if (stored.check.head == head) report.check_runs.push_back(stored.check);
  }
  for (const auto& status : state_->statuses) {
    if (status.head == head) report.statuses.push_back(status);
  }
  return report;
}

}  // namespace mergebot::sandbox
