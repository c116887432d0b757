#include "core/checks/evidence.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "core/checks/expectations.hpp"
#include "core/checks/workflow_evidence.hpp"

namespace mergebot {
namespace {

std::string app_behind(std::string_view login) {
  constexpr std::string_view suffix = "[bot]";
  return login.ends_with(suffix) ? std::string(login.substr(0, login.size() - suffix.size())) : "";
}

void append_checks(std::vector<Check>& checks, std::vector<Check> more) {
  std::ranges::move(more, std::back_inserter(checks));
}

/// `on: [push, pull_request]` runs a file twice, and an `if` or a concurrency group then stops one of the two.
void drop_idle_twins(std::vector<Check>& checks) {
  std::set<std::pair<std::string, std::string>> ran;
  std::set<std::pair<std::string, std::string>> ran_for_the_pull;
  for (const auto& check : checks) {
    if (!really_runs(check.outcome) || check.absence != Absence::none) continue;
    ran.emplace(check.workflow_path, check.name);
    if (check.event != "pull_request") continue;
    ran_for_the_pull.emplace(check.workflow_path, "");
    ran_for_the_pull.emplace(check.workflow_path, check.job);
  }
  std::erase_if(checks, [&](const Check& check) {
    if (check.outcome == Outcome::cancelled) {
      return check.event == "push" && ran_for_the_pull.contains({check.workflow_path, check.job});
    }
    // A push tests the head alone, so it does not stand for the run that the file says will follow a draft.
    const bool idle = (check.outcome == Outcome::skipped && check.kept_back_by.empty()) ||
                      (check.absence == Absence::draft && (check.needs_a_new_run || !check.needs_known));
    return idle && ran.contains({check.workflow_path, check.name});
  });
}

std::vector<Check> workflow_checks(const CiReport& report, const PullHistory* history) {
  const auto sorted = sort_jobs(report);
  std::vector<Check> checks;
  std::map<std::pair<std::string_view, std::string_view>, std::vector<const RunResults*>> by_file_and_event;
  for (const auto& results : sorted.runs) {
    const auto& run = *results.run;
    if (run.event == agent_event) {
      append_checks(checks, stray_checks(results));
    } else {
      by_file_and_event[{run.path.empty() ? run.name : run.path, run.event}].push_back(&results);
    }
  }
  for (const auto& each : by_file_and_event) append_checks(checks, weigh_runs(each.second, history));
  drop_idle_twins(checks);
  // Without its run, a job has no full name, and nothing says whether more jobs will follow.
  for (const auto* job : sorted.early) {
    checks.push_back({.name = job->name, .app = job->app, .id = job->id, .url = job->url, .job = job->name});
  }
  return checks;
}

void add_checks_of_apps(const CiReport& report, std::string_view own_login, std::vector<Check>& checks) {
  const auto own_app = app_behind(own_login);
  const auto recency = [](const CheckRun& run) {
    return std::tuple(run.outcome != Outcome::skipped, run.id, run.completed_at, run.outcome);
  };
  std::map<std::pair<std::string_view, std::string_view>, const CheckRun*> latest;
  for (const auto& run : report.check_runs) {
    const bool own = run.name == own_check_name && !own_app.empty() && equals_ignoring_case(run.app, own_app);
    if (own || run.in_workflow()) continue;
    auto& kept = latest[{run.app, run.name}];
    if (kept == nullptr || recency(*kept) < recency(run)) kept = &run;
  }
  for (const auto& [key, run] : latest) {
    checks.push_back({.name = run->name,
                      .kind = CheckKind::app,
                      .outcome = run->outcome,
                      .app = run->app,
                      .id = run->id,
                      .url = run->url,
                      .finished_at = run->completed_at,
                      .started_at = run->queued ? Instant{} : run->started_at});
  }
}

void add_statuses(const CiReport& report, std::string_view own_login, std::vector<Check>& checks) {
  const auto recency = [](const CommitStatus& status) {
    return std::tuple(status.outcome != Outcome::skipped, status.id, status.created_at, status.outcome);
  };
  MapIgnoringCase<const CommitStatus*> latest;
  for (const auto& status : report.statuses) {
    if (status.context == own_check_name && equals_ignoring_case(status.creator, own_login)) continue;
    auto& kept = latest[status.context];
    if (kept == nullptr || recency(*kept) < recency(status)) kept = &status;
  }
  for (const auto& [context, status] : latest) {
    checks.push_back({.name = status->context,
                      .kind = CheckKind::status,
                      .outcome = status->outcome,
                      .app = app_behind(status->creator),
                      .id = status->id,
                      .url = status->url,
                      .finished_at = status->outcome == Outcome::pending ? Instant{} : status->created_at,
                      .started_at = status->created_at,
                      .reporter = status->creator});
  }
}

/// Gitea makes no run for a file that it cannot read, and GitHub makes it in the fork that was pushed to.
void add_broken_workflows(const CiReport& report, const PullHistory& history, std::vector<Check>& checks) {
  // That one may be the run of a workflow that calls the file.
  if (std::ranges::any_of(checks, [](const Check& each) { return each.kind == CheckKind::workflow && failed(each); }))
    return;
  for (const auto& path : history.broken_workflows) {
    if (std::ranges::count(report.runs, path, &WorkflowRun::path) > 0) continue;
    checks.push_back(
        {.name = path, .kind = CheckKind::workflow, .outcome = Outcome::startup_failure, .workflow_path = path});
  }
}

std::vector<Check> checks_that_count(const CiReport& report, const PullHistory* history, std::string_view own_login,
                                     Instant now) {
  auto checks = workflow_checks(report, history);
  add_checks_of_apps(report, own_login, checks);
  add_statuses(report, own_login, checks);
  if (history != nullptr && history->pull.open) {
    add_broken_workflows(report, *history, checks);
    append_checks(checks, still_to_start(*history, report.runs, checks, now));
  }
  std::ranges::stable_sort(checks, {}, &Check::name);
  return checks;
}

}  // namespace

std::vector<Check> fold_checks(const CiReport& report, std::string_view own_login) {
  return checks_that_count(report, nullptr, own_login, {});
}

std::vector<Check> weigh_evidence(const CiReport& report, const PullHistory& history, std::string_view own_login,
                                  Instant now) {
  return checks_that_count(report, &history, own_login, now);
}

}  // namespace mergebot
