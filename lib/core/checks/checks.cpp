#include "core/checks/checks.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace mergebot {
namespace {

constexpr std::array<std::string_view, 10> outcome_spellings{
    "pending",   "success",   "neutral",         "skipped",         "failure",
    "cancelled", "timed_out", "action_required", "startup_failure", "stale"};

constexpr std::string_view published_check = "mergebot";

bool is_passing(Outcome outcome) {
  return outcome == Outcome::success || outcome == Outcome::neutral || outcome == Outcome::skipped;
}

std::string app_behind(std::string_view login) {
  constexpr std::string_view suffix = "[bot]";
  return login.ends_with(suffix) ? std::string(login.substr(0, login.size() - suffix.size())) : "";
}

// Ids only grow. The other fields settle two reports of one thing, so that their order never matters.
auto recency(const WorkflowRun& run) { return std::tuple(run.id, run.attempt, run.updated_at, run.outcome); }
auto recency(const CheckRun& run) { return std::tuple(run.id, run.completed_at, run.outcome); }
auto recency(const CommitStatus& status) { return std::tuple(status.id, status.created_at, status.outcome); }

template <typename Result>
void keep_most_recent(const Result*& kept, const Result& other) {
  if (kept == nullptr || recency(*kept) < recency(other)) kept = &other;
}

/// The check runs of one name in one suite. Each attempt makes a new one, also for the jobs that it only copies.
struct JobAttempts {
  const CheckRun* latest = nullptr;
  std::set<std::int64_t> ids;
};
using JobsOfSuite = std::map<std::string_view, JobAttempts>;

Check check_from(const CheckRun& run, CheckKind kind) {
  return {.name = run.name,
          .kind = kind,
          .outcome = run.outcome,
          .app = run.app,
          .id = run.id,
          .url = run.url,
          .finished_at = run.completed_at};
}

void reset_to_pending(Check& check) {
  check.outcome = Outcome::pending;
  check.finished_at = {};
}

/// The run is being tried again, and this is the failure that the new attempt has yet to replace.
bool failed_in_earlier_attempt(const JobAttempts& job, const WorkflowRun& run) {
  return run.outcome == Outcome::pending && std::cmp_less(job.ids.size(), run.attempt) &&
         !is_passing(job.latest->outcome) && job.latest->completed_at <= run.updated_at;
}

/// What the run says that its jobs do not.
std::optional<Outcome> outcome_beyond_jobs(const WorkflowRun& run, const JobsOfSuite& jobs) {
  const auto any_job = [&](const auto& test) {
    return std::ranges::any_of(jobs, [&](const auto& named) { return test(named.second); });
  };
  const bool new_attempt_began = any_job([&](const JobAttempts& job) {
    return std::cmp_greater(job.ids.size(), run.attempt) && job.latest->started_at > run.updated_at;
  });
  if (run.outcome == Outcome::pending || new_attempt_began) return Outcome::pending;
  if (is_passing(run.outcome)) return std::nullopt;
  if (run.outcome == Outcome::action_required || run.outcome == Outcome::startup_failure) return run.outcome;

  // The job that failed it may be one whose end has not been reported yet.
  if (any_job([](const JobAttempts& job) { return job.latest->outcome == Outcome::pending; })) return Outcome::pending;
  const bool explained = any_job([&](const JobAttempts& job) {
    const auto outcome = job.latest->outcome;
    return run.outcome == Outcome::cancelled ? outcome == Outcome::cancelled || outcome == Outcome::timed_out
                                             : !is_passing(outcome);
  });
  return explained ? std::nullopt : std::optional(run.outcome);
}

void fold_run(const WorkflowRun& run, const JobsOfSuite& jobs, std::vector<Check>& checks) {
  const auto& workflow = run.name.empty() ? run.path : run.name;
  for (const auto& [name, job] : jobs) {
    auto check = check_from(*job.latest, CheckKind::job);
    check.name = workflow + " / " + check.name;
    check.workflow_path = run.path;
    check.run_id = run.id;
    if (failed_in_earlier_attempt(job, run)) reset_to_pending(check);
    checks.push_back(std::move(check));
  }
  if (const auto outcome = outcome_beyond_jobs(run, jobs)) {
    checks.push_back({.name = workflow,
                      .kind = CheckKind::workflow,
                      .outcome = *outcome,
                      .app = std::string(slug_of_actions),
                      .workflow_path = run.path,
                      .run_id = run.id,
                      .url = run.url,
                      .finished_at = *outcome == Outcome::pending ? Instant{} : run.updated_at});
  }
}

void fold_actions(const CiReport& report, std::vector<Check>& checks) {
  std::map<std::int64_t, JobsOfSuite> suites;
  for (const auto& run : report.check_runs) {
    if (run.app != slug_of_actions) continue;
    auto& job = suites[run.suite_id][run.name];
    keep_most_recent(job.latest, run);
    job.ids.insert(run.id);
  }

  std::map<std::string_view, const WorkflowRun*> latest;
  for (const auto& run : report.runs) keep_most_recent(latest[run.path.empty() ? run.name : run.path], run);
  for (const auto& [path, run] : latest) fold_run(*run, suites[run->suite_id], checks);

  // Without its run, a job has no full name, and nothing says whether more jobs will follow.
  for (const auto& run : report.runs) suites.erase(run.suite_id);
  for (const auto& [suite, jobs] : suites) {
    for (const auto& [name, job] : jobs) {
      reset_to_pending(checks.emplace_back(check_from(*job.latest, CheckKind::job)));
    }
  }
}

void fold_other_apps(const CiReport& report, std::string_view own_login, std::vector<Check>& checks) {
  const auto own_app = app_behind(own_login);
  std::map<std::pair<std::string_view, std::string_view>, const CheckRun*> latest;
  for (const auto& run : report.check_runs) {
    const bool own = run.name == published_check && !own_app.empty() && equals_ignoring_case(run.app, own_app);
    if (!own && run.app != slug_of_actions) keep_most_recent(latest[{run.app, run.name}], run);
  }
  for (const auto& [key, run] : latest) checks.push_back(check_from(*run, CheckKind::app));
}

void fold_statuses(const CiReport& report, std::string_view own_login, std::vector<Check>& checks) {
  MapIgnoringCase<const CommitStatus*> latest;
  for (const auto& status : report.statuses) {
    const bool own = status.context == published_check && equals_ignoring_case(status.creator, own_login);
    if (!own) keep_most_recent(latest[status.context], status);
  }
  for (const auto& [context, status] : latest) {
    checks.push_back({.name = status->context,
                      .kind = CheckKind::status,
                      .outcome = status->outcome,
                      .app = app_behind(status->creator),
                      .id = status->id,
                      .url = status->url,
                      .finished_at = status->outcome == Outcome::pending ? Instant{} : status->created_at});
  }
}

}  // namespace

std::string_view name_of(Outcome outcome) { return outcome_spellings.at(static_cast<std::size_t>(outcome)); }

std::optional<Outcome> outcome_named(std::string_view name) {
  for (std::size_t i = 0; i < outcome_spellings.size(); ++i) {
    if (equals_ignoring_case(outcome_spellings.at(i), name)) return static_cast<Outcome>(i);
  }
  return std::nullopt;
}

std::string_view name_of(FailureClass failure_class) {
  switch (failure_class) {
    case FailureClass::flaky: return "flaky";
    case FailureClass::broken_trunk: return "broken_trunk";
    case FailureClass::quarantined: return "quarantined";
    case FailureClass::unstable: return "unstable";
    case FailureClass::undiagnosed:
    case FailureClass::new_failure: break;
  }
  return "new";
}

bool passed(const Check& check) { return is_passing(check.outcome); }

bool failed(const Check& check) {
  return !passed(check) && check.outcome != Outcome::pending && !awaits_approval(check);
}

bool awaits_approval(const Check& check) {
  return check.kind == CheckKind::workflow && check.outcome == Outcome::action_required;
}

bool awaits_its_run(const Check& check) {
  return check.kind == CheckKind::job && check.app == slug_of_actions && check.run_id == 0 &&
         check.outcome == Outcome::pending;
}

std::vector<Check> fold_checks(const CiReport& report, std::string_view own_login) {
  std::vector<Check> checks;
  fold_actions(report, checks);
  fold_other_apps(report, own_login, checks);
  fold_statuses(report, own_login, checks);
  std::ranges::stable_sort(checks, {}, &Check::name);
  return checks;
}

}  // namespace mergebot
