#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gitea/project.hpp"
#include "rest/objects.hpp"

namespace mergebot::gitea {
namespace {

constexpr std::size_t largest_workflow = std::size_t{1} << 20U;

}  // namespace

/// Not the combined status, which judges its first page only.
std::vector<Status> Project::statuses_of(const Sha& commit) {
  const auto site = connection_.site().url;
  try {
    // Despite its name, this order is oldest first, in which a new status shifts no page.
    auto statuses = list({.path = fmt::format("{}/commits/{}/statuses", root_, rest::path_segment(commit)),
                          .query = {{"sort", "highestindex"}}},
                         [&](json::Value item) { return read_status(item, commit, site); });
    std::ranges::sort(statuses, {}, [](const Status& each) { return each.status.id; });
    return statuses;
  } catch (const forge::Refused& refusal) {
    if (refusal.cause() != forge::Cause::not_found) throw;
    (void)repository();
    return {};  // a fork's new head that has not reached the repository yet
  }
}

std::vector<Run> Project::listed_runs(rest::Listing listing) {
  listing.path = root_ + "/actions/runs";
  listing.key = "workflow_runs";
  // Forgejo has a list of that name whose runs have other fields.
  listing.is_past_end = [](json::Value item) { return item["path"].is_null(); };
  try {
    return list(listing, read_run);
  } catch (const forge::Refused&) {
    return {};  // only an owner may, and only since Gitea 1.25
  }
}

std::string Project::workflow_name(json::Value entry, const Sha& commit) {
  auto& names = connection_.memory().workflow_names;
  const auto blob = entry["sha"].string();
  if (const auto known = names.find(blob)) return *known;
  std::string text;
  auto target = root_ + "/raw";
  const auto path = entry["path"].string();
  for (const auto part : split(path, "/")) target += "/" + rest::path_segment(part);
  const auto collect = [&](std::string_view piece) { return (text += piece).size() <= largest_workflow; };
  send({.target = fmt::format("{}?ref={}", target, commit), .sink = collect}).require_ok();
  auto name = workflow_name_in(text);
  names.keep(blob, std::make_shared<const std::string>(name));
  return name;
}

/// A run has no name, and the list of workflows only has those of the default branch.
std::vector<WorkflowFile> Project::workflows_at(const Sha& commit) {
  auto& remembered = connection_.memory().workflows;
  const auto key = fmt::format("{} {}", current().id, commit);
  if (const auto known = remembered.find(key)) return *known;
  std::vector<WorkflowFile> files;
  for (const auto& folder : connection_.workflow_folders()) {
    const auto answer = get(fmt::format("{}/contents/{}?ref={}", root_, folder, commit));
    if (answer.status == 404) continue;
    const auto entries = answer.document();
    if (!entries.root().is_array()) continue;
    for (const auto& entry : entries.root().items()) {
      const auto path = entry["path"].string();
      if (entry["type"].string() == "file" && (path.ends_with(".yml") || path.ends_with(".yaml"))) {
        files.push_back({path, workflow_name(entry, commit)});
      }
    }
    remembered.keep(key, std::make_shared<const std::vector<WorkflowFile>>(files));
    break;
  }
  return files;
}

/// Gives the run what Gitea leaves out of it, and returns its jobs.
std::vector<CheckRun> Project::fill_in(WorkflowRun& run) {
  // The file of such a run is the base's, whatever the PR has done to it.
  if (run.event == "pull_request_target" || !name_run(run, workflows_at(run.head))) {
    if (const auto tip = branch_tip(current().default_branch)) name_run(run, workflows_at(*tip));
  }
  std::optional<Instant> created_at;
  bool all_blocked = true;
  auto jobs =
      list({.path = fmt::format("{}/actions/runs/{}/jobs", root_, run.id), .key = "jobs"}, [&](json::Value job) {
        created_at = std::min(job["created_at"].time(), created_at.value_or(Instant::max()));
        all_blocked = all_blocked && job["status"].string() == "waiting";
        return read_job(job);
      });
  complete_run(run, jobs, created_at.value_or(run.started_at));
  // A job that only waits on others has one beside it that does not.
  if (all_blocked && !jobs.empty() && run.pull != 0) run.outcome = Outcome::action_required;
  return jobs;
}

CiReport Project::ci(const Sha& commit) {
  auto statuses = statuses_of(commit);
  auto runs = listed_runs({.query = {{"head_sha", commit}}});
  for (auto& each : runs) {
    const auto is_its = [&](const Status& mirror) { return mirror.run_number == each.number; };
    // Only its statuses tell this event from `pull_request`.
    const auto mirror = std::ranges::find_if(statuses, is_its);
    if (mirror != statuses.end() && mirror->event == "pull_request_target") each.run.event = mirror->event;
    std::erase_if(statuses, is_its);
  }
  // The mirrors that are left are of runs that cannot be listed, or have been deleted.
  CiReport report;
  if (std::ranges::any_of(statuses, &Status::is_mirror)) report = report_from_mirrors(statuses, workflows_at(commit));
  for (auto& each : runs) {
    const auto jobs = fill_in(each.run);
    report.check_runs.insert(report.check_runs.end(), jobs.begin(), jobs.end());
    report.runs.push_back(std::move(each.run));
  }
  for (const auto& each : statuses) {
    if (!each.is_mirror()) report.statuses.push_back(each.status);
  }
  return report;
}

std::vector<WorkflowRun> Project::runs_of(const Sha& commit) { return ci(commit).runs; }

std::vector<WorkflowRun> Project::latest_finished_runs() {
  auto& remembered = connection_.memory().finished_runs;
  const auto key_of = [](const WorkflowRun& run) { return fmt::format("{} {}", run.id, format_time(run.updated_at)); };
  const auto listed = listed_runs({.query = {{"status", "completed"}}, .must_settle = false, .first_page_only = true});
  std::vector<WorkflowRun> runs;
  for (const auto& each : listed) {
    auto known = remembered.find(key_of(each.run));
    if (!known) {
      const auto whole = runs_of(each.run.head);
      const auto found = std::ranges::find(whole, each.run.id, &WorkflowRun::id);
      if (found == whole.end() || found->outcome == Outcome::pending) continue;
      known = std::make_shared<const WorkflowRun>(*found);
      remembered.keep(key_of(each.run), known);
    }
    runs.push_back(*known);
  }
  return runs;
}

std::optional<Instant> Project::earliest_check_suite(const Sha& commit) {
  const auto statuses = statuses_of(commit);
  if (std::ranges::none_of(statuses, &Status::is_mirror)) return std::nullopt;
  return statuses.front().status.created_at;
}

std::vector<RequiredCheck> Project::required_checks(const std::string& branch) {
  const auto answer = get(fmt::format("{}/branches/{}", root_, rest::path_segment(branch)));
  std::vector<RequiredCheck> required;
  if (answer.status == 404) return required;
  const auto about = answer.document();
  if (!about["enable_status_check"].flag() || about["status_check_contexts"].is_null()) return required;
  for (const auto& context : about["status_check_contexts"].items())
    required.push_back(required_check(context.string()));
  return required;
}

Strings Project::disabled_workflows() {
  Strings paths;
  // A repository that is mirrored from GitHub often has workflows, and Actions turned off.
  if (!get(root_).document()["has_actions"].flag()) {
    const auto tip = branch_tip(current().default_branch);
    for (auto& file : tip ? workflows_at(*tip) : std::vector<WorkflowFile>()) paths.push_back(std::move(file.path));
    return paths;
  }
  const auto answer = get(root_ + "/actions/workflows");
  if (answer.status == 403 || answer.status == 404) return paths;  // Forgejo has no such list
  const auto all = answer.document();
  if (all["workflows"].is_null()) return paths;
  for (const auto& workflow : all["workflows"].items()) {
    if (workflow["state"].string_or("active") != "active") paths.push_back(workflow["path"].string());
  }
  return paths;
}

bool Project::job_log(std::int64_t job, const forge::Sink& sink) {
  if (job < 0) {
    throw forge::Refused(forge::Cause::not_allowed,
                         "reading a job's log takes Gitea 1.25 or later, and a bot account that is an owner of the "
                         "repository or of its organization");
  }
  const auto attempt = attempt_with_id(job);
  const auto path = fmt::format("{}/actions/jobs/{}", root_, attempt.job);
  const auto latest = get(path);
  // Only the log of the latest attempt is to be had.
  if (latest.status == 404 || read_job(latest.document().root()).attempt != attempt.number) return false;
  return download(path + "/logs", sink);
}

std::vector<forge::Artifact> Project::artifacts(std::int64_t run) {
  if (run < 0) return {};
  return list({.path = fmt::format("{}/actions/runs/{}/artifacts", root_, run), .key = "artifacts"},
              rest::read_artifact);
}

}  // namespace mergebot::gitea
