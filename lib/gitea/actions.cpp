#include "gitea/actions.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <utility>

#include "config/yaml.hpp"
#include "http/url.hpp"
#include "rest/objects.hpp"

namespace mergebot::gitea {
namespace {

constexpr std::string_view source_of_jobs = "gitea-actions";
constexpr std::int64_t most_attempts = 1000;
constexpr std::int64_t most_jobs_in_a_run = 10'000;
constexpr std::int64_t lowest_id = -(std::int64_t{1} << 52);

/// A word that we do not know is a failure, so that it lands nothing.
Outcome outcome_of_word(std::string_view word) {
  if (word == "success") return Outcome::success;
  if (word == "pending") return Outcome::pending;
  if (word == "skipped") return Outcome::skipped;
  return word == "cancelled" ? Outcome::cancelled : Outcome::failure;
}

Outcome outcome_of_work(rest::json::Value work) {
  return work["status"].string() == "completed" ? outcome_of_word(work["conclusion"].string_or("")) : Outcome::pending;
}

/// Gitea names the webhook that started a run, which is finer than the event under `on:`.
std::string event_under_on(const std::string& hook) {
  if (hook == "pull_request_comment") return "issue_comment";
  if (hook == "pull_request_review_comment") return hook;
  if (hook == "pull_request_review_approved" || hook == "pull_request_review_rejected") return "pull_request_review";
  return hook.starts_with("pull_request") ? "pull_request" : hook;
}

Instant time_or_epoch(rest::json::Value time) { return std::max(time.time_or({}), Instant()); }

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

void name_after(WorkflowRun& run, const WorkflowFile& file) {
  run.path = file.path;
  run.name = file.name.empty() ? file.path : file.name;
}

/// Names the run after "workflow / job (event)", and returns the job's name. Either name may have a " / " in it.
std::string split_context(const Status& mirror, const std::vector<WorkflowFile>& files, WorkflowRun& run) {
  std::string_view context = mirror.status.context;
  if (const auto suffix = " (" + mirror.event + ")"; context.ends_with(suffix)) context.remove_suffix(suffix.size());
  const WorkflowFile* longest = nullptr;
  for (const auto& file : files) {
    const bool fits = file.name.empty() ? trim(context).starts_with("/ ") : context.starts_with(file.name + " / ");
    if (fits && (longest == nullptr || file.name.size() > longest->name.size())) longest = &file;
  }
  if (longest != nullptr) {
    name_after(run, *longest);
    return std::string(context.substr(context.find("/ ", longest->name.size()) + 2));
  }
  const auto end = context.find(" / ");
  run.path = run.name = context.substr(0, end);
  return std::string(end == std::string_view::npos ? context : context.substr(end + 3));
}

/// Gitea writes no status that repeats the last of its context, even if that was another run's. So the end of a job
/// whose twin has ended in the same way is never told, and a later result of that context has to stand for it.
const Status& last_word_on(const Status& mirror, const std::vector<Status>& statuses) {
  const Status* last = &mirror;
  if (mirror.status.outcome != Outcome::pending) return mirror;
  for (const auto& other : statuses) {
    const bool ran = other.status.outcome == Outcome::success || other.status.outcome == Outcome::failure;
    if (ran && other.is_mirror() && other.status.id > mirror.status.id &&
        other.status.context == mirror.status.context) {
      last = &other;
    }
  }
  return *last;
}

Outcome outcome_of_jobs(const std::vector<CheckRun>& jobs) {
  for (const auto outcome : {Outcome::pending, Outcome::failure, Outcome::cancelled, Outcome::success}) {
    if (std::ranges::find(jobs, outcome, &CheckRun::outcome) != jobs.end()) return outcome;
  }
  return Outcome::skipped;
}

using History = std::vector<const Status*>;

CheckRun job_from(const History& history, const std::vector<Status>& statuses) {
  CheckRun job{.app = std::string(source_of_jobs), .started_at = history.front()->status.created_at, .attempt = 1};
  for (std::size_t i = 1; i < history.size(); ++i) {
    if (history[i - 1]->status.outcome == Outcome::pending) continue;
    ++job.attempt;
    job.started_at = history[i]->status.created_at;
  }
  const Status& own = *history.back();
  const CommitStatus& last = last_word_on(own, statuses).status;
  job.id = lowest_id + (own.run_number * most_jobs_in_a_run + own.job_index) * most_attempts + job.attempt;
  job.head = last.head;
  job.outcome = last.outcome;
  job.url = own.status.url;
  if (job.outcome != Outcome::pending) job.completed_at = last.created_at;
  return job;
}

}  // namespace

std::string workflow_name_in(std::string_view yaml) {
  try {
    const auto root = config::yaml::parse(yaml);
    const auto* name = root.find("name");
    return name == nullptr ? "" : name->text;
  } catch (const InputError&) {
    return {};
  }
}

Attempt attempt_with_id(std::int64_t id) { return {id / most_attempts, static_cast<int>(id % most_attempts)}; }

Status read_status(rest::json::Value status, const Sha& head, const std::string& site) {
  const auto link = status["target_url"].string_or("");
  Status read{{.id = status["id"].integer(),
               .context = status["context"].string_or(""),
               .head = head,
               .outcome = outcome_of_word(status["status"].string()),
               .url = link.starts_with('/') ? http::resolve_url(site, link).value_or("") : link,
               .description = status["description"].string_or(""),
               .creator = rest::read_login(status["creator"]),
               .created_at = status["created_at"].time()}};
  // Anybody who may write can give a status this link, but not the system's own account as its creator.
  static const RE2 link_to_job(R"(/actions/runs/(\d{1,8})/jobs/(\d{1,4})(?:/|$))");
  if (status["creator"]["id"].integer_or(-1) > 0 ||
      !RE2::PartialMatch(link, link_to_job, &read.run_number, &read.job_index)) {
    return read;
  }
  static const RE2 event_in_context(R"( \((\w+)\)$)");
  RE2::PartialMatch(read.status.context, event_in_context, &read.event);
  // Forgejo calls a skipped job a success.
  if (read.status.description == "Has been skipped") read.status.outcome = Outcome::skipped;
  if (read.status.description == "Has been cancelled") read.status.outcome = Outcome::cancelled;
  return read;
}

Run read_run(rest::json::Value run) {
  const auto path = run["path"].string();  // "pull.yml@refs/pull/1/head"
  const auto file = path.substr(0, path.find("@refs/"));
  Run read{{.id = run["id"].integer(),
            .suite_id = run["id"].integer(),
            .name = file,
            .path = file,
            .event = event_under_on(run["event"].string_or("")),
            .branch = run["head_branch"].string_or(""),
            .head = rest::read_sha(run["head_sha"]),
            .outcome = outcome_of_work(run),
            .url = run["html_url"].string_or(""),
            .updated_at = time_or_epoch(run["completed_at"]),
            .started_at = time_or_epoch(run["started_at"])},
           run["run_number"].integer()};
  static const RE2 ref_of_pull(R"(@refs/pull/(\d{1,9})/head$)");
  RE2::PartialMatch(path, ref_of_pull, &read.run.pull);
  return read;
}

CheckRun read_job(rest::json::Value job) {
  const auto outcome = outcome_of_work(job);
  const auto started_at = time_or_epoch(job["started_at"]);
  // The count rises only when a runner takes the job.
  const auto attempt = std::clamp<std::int64_t>(job["run_attempt"].integer_or(0) + (started_at == Instant() ? 1 : 0), 1,
                                                most_attempts - 1);
  const auto ended_at = std::max(time_or_epoch(job["completed_at"]), job["created_at"].time());
  return {.id = job["id"].integer() * most_attempts + attempt,
          .suite_id = job["run_id"].integer(),
          .name = job["name"].string(),
          .app = std::string(source_of_jobs),
          .head = rest::read_sha(job["head_sha"]),
          .outcome = outcome,
          .url = job["html_url"].string_or(""),
          .started_at = std::max(started_at, job["created_at"].time()),
          .completed_at = outcome == Outcome::pending ? Instant() : ended_at,
          .attempt = static_cast<int>(attempt),
          .queued = outcome == Outcome::pending && started_at == Instant()};
}

bool name_run(WorkflowRun& run, const std::vector<WorkflowFile>& files) {
  const auto found = std::ranges::find(files, file_name_of(run.path),
                                       [](const WorkflowFile& file) { return file_name_of(file.path); });
  if (found != files.end()) name_after(run, *found);
  return found != files.end();
}

void complete_run(WorkflowRun& run, const std::vector<CheckRun>& jobs, Instant created_at) {
  run.created_at = created_at;
  for (const auto& job : jobs) {
    run.attempt = std::max(run.attempt, job.attempt);
    run.updated_at = std::max({run.updated_at, job.started_at, job.completed_at});
  }
  // The jobs were read after the run.
  if (!jobs.empty()) run.outcome = outcome_of_jobs(jobs);
}

RequiredCheck required_check(std::string pattern) {
  static const RE2 event(R"(^(.* / .*) \((?:push|pull_request|pull_request_target|\*|pull_request\*)\)$)");
  RE2::Replace(&pattern, event, "\\1");
  // Our patterns know only `*`. Asking for more checks than Gitea would is the safe side.
  static const RE2 other_wildcards(R"(\{[^}]*\}|\[[^\]]*\]|\?|\*+)");
  const bool is_pattern = RE2::GlobalReplace(&pattern, other_wildcards, "*") > 0;
  return {pattern, is_pattern};
}

CiReport report_from_mirrors(const std::vector<Status>& statuses, const std::vector<WorkflowFile>& files) {
  std::map<std::int64_t, std::map<std::int64_t, History>> runs;
  for (const auto& each : statuses) {
    if (each.is_mirror()) runs[each.run_number][each.job_index].push_back(&each);
  }
  CiReport report;
  for (const auto& [number, histories] : runs) {
    const Status& first = *histories.begin()->second.front();
    WorkflowRun run{.id = lowest_id + number,
                    .suite_id = lowest_id + number,
                    .event = first.event,
                    .head = first.status.head,
                    .url = first.status.url.substr(0, first.status.url.rfind("/jobs/"))};
    std::vector<CheckRun> jobs;
    for (const auto& [index, history] : histories) {
      auto& job = jobs.emplace_back(job_from(history, statuses));
      job.suite_id = run.suite_id;
      job.name = split_context(*history.back(), files, run);
    }
    complete_run(run, jobs, first.status.created_at);
    report.runs.push_back(std::move(run));
    report.check_runs.insert(report.check_runs.end(), jobs.begin(), jobs.end());
  }
  return report;
}

}  // namespace mergebot::gitea
