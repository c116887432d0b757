#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>

#include "base/side_by_side.hpp"
#include "github/ci_readers.hpp"
#include "github/project.hpp"
#include "github/readers.hpp"

/// Reads what ran on a commit, and what is required of one.
namespace mergebot::github {
namespace {

constexpr int most_pages_of_recent_runs = 3;
constexpr std::size_t runs_a_page = 100;
/// A run and its suite are made together, but their times need not agree to the second.
constexpr Duration slack_between_suite_and_run = std::chrono::minutes(1);

/// Treats a 404 as nothing: an Enterprise Server may have neither Actions nor rulesets.
void unless_missing(const std::function<void()>& read) {
  try {
    read();
  } catch (const forge::Refused& refusal) {
    if (refusal.cause() != forge::Cause::not_found) throw;
  }
}

}  // namespace

WorkflowRun Project::named_run(json::Value run, WorkflowNames& names) {
  if (!hides_its_workflows_name(run)) return read_workflow_run(run, "");
  const auto path = run["path"].string_or("");
  const auto key = fmt::format("{} {} {}", root_, run["head_sha"].string(), path);
  if (const auto name = connection_.workflow_names().find(key)) return read_workflow_run(run, *name);
  if (!names) {
    names.emplace();
    for_each_workflow([&](json::Value each) { (*names)[each["path"].string()] = each["name"].string(); });
  }
  if (names->contains(path)) connection_.workflow_names().keep(key, std::make_shared<std::string>(names->at(path)));
  return read_workflow_run(run, names->contains(path) ? names->at(path) : "");
}

void Project::for_each_workflow(const std::function<void(json::Value)>& visit) {
  unless_missing([&] { for_each({.path = root_ + "/actions/workflows", .key = "workflows"}, visit); });
}

std::vector<WorkflowRun> Project::workflow_runs(Listing listing) {
  listing.path = root_ + "/actions/runs";
  listing.query.emplace("exclude_pull_requests", "true");
  listing.key = "workflow_runs";
  std::vector<WorkflowRun> runs;
  WorkflowNames names;
  unless_missing([&] { runs = list(listing, [&](json::Value run) { return named_run(run, names); }); });
  return runs;
}

std::vector<Project::Suite> Project::suites_of(const Sha& commit) {
  return list({.path = fmt::format("{}/commits/{}/check-suites", root_, path_segment(commit)), .key = "check_suites"},
              [](json::Value suite) {
                return Suite{suite["id"].integer(), suite["app"]["slug"].string_or("") == actions_app,
                             read_outcome(suite), suite["created_at"].time_or({})};
              });
}

/// The list without a filter is always current.
std::optional<WorkflowRun> Project::recent_run_of(const Suite& suite, const Sha& commit) {
  const auto key = fmt::format("{} {}", root_, suite.id);
  WorkflowNames names;
  bool settled = false;
  for (int page = 1; page <= most_pages_of_recent_runs; ++page) {
    const auto answer =
        get(fmt::format("{}/actions/runs?per_page={}&exclude_pull_requests=true&page={}", root_, runs_a_page, page));
    if (answer.status == 404) return std::nullopt;
    const auto document = answer.document();
    const auto runs = document["workflow_runs"].items();
    for (const auto& run : runs) {
      settled = settled || run["created_at"].time() > suite.created_at + slack_between_suite_and_run;
      if (run["check_suite_id"].integer_or(0) != suite.id) continue;
      connection_.runs_of_suites().keep(key, std::make_shared<std::int64_t>(run["id"].integer()));
      return named_run(run, names);
    }
    if (runs.size() < runs_a_page ||
        runs.back()["created_at"].time() < suite.created_at - slack_between_suite_and_run) {
      if (settled) connection_.runs_of_suites().keep(key, std::make_shared<std::int64_t>(0));
      return std::nullopt;
    }
  }
  if (suite.outcome == Outcome::pending || suite.outcome == Outcome::success || suite.outcome == Outcome::skipped) {
    connection_.runs_of_suites().keep(key, std::make_shared<std::int64_t>(0));
    return std::nullopt;
  }
  return WorkflowRun{.id = suite.id,
                     .suite_id = suite.id,
                     .name = "a workflow that GitHub does not list yet",
                     .head = commit,
                     .outcome = suite.outcome,
                     .created_at = suite.created_at,
                     .updated_at = suite.created_at};
}

/// Filtered lists of runs come from an index that can lag by days, but every run has a suite at once.
void Project::add_unlisted_run(const Suite& suite, const Sha& commit, CiReport& report) {
  const auto known = connection_.runs_of_suites().find(fmt::format("{} {}", root_, suite.id));
  std::int64_t id = known ? *known : 0;
  for (const auto& job : report.check_runs) {
    if (id == 0 && job.suite_id == suite.id) id = run_in_address(job.url);
  }
  std::optional<WorkflowRun> run;
  if (id != 0) {
    WorkflowNames names;
    unless_missing(
        [&] { run = named_run(get(fmt::format("{}/actions/runs/{}", root_, id)).document().root(), names); });
  } else if (!known) {
    run = recent_run_of(suite, commit);
  }
  if (run && run->suite_id == suite.id) return report.runs.push_back(*std::move(run));
  // A step of a run on another commit has made these checks.
  for (auto& check : report.check_runs) {
    if (check.suite_id == suite.id) check.suite_id = 0;
  }
}

Listing Project::check_runs_of(const Sha& commit) const {
  // By default GitHub shows one check of each name, which can hide a failed one.
  return {.path = fmt::format("{}/commits/{}/check-runs", root_, path_segment(commit)),
          .query = {{"filter", "all"}},
          .key = "check_runs"};
}

/// The combined status is shorter, but does not say who reported each one.
std::vector<CommitStatus> Project::statuses_of(const Sha& commit) {
  return list({.path = fmt::format("{}/commits/{}/statuses", root_, path_segment(commit))},
              [&](json::Value item) { return read_status(item, commit, item["creator"]); });
}

CiReport Project::ci_expecting(const Sha& commit, const CiReport& heard) {
  if (auto confirmed = confirm_ci(commit, heard)) return *std::move(confirmed);
  auto check_runs = check_runs_of(commit);
  check_runs.expected = heard.check_runs.size();
  CiReport report;
  std::vector<Suite> suites;
  side_by_side({
      [&] { report.runs = runs_of(commit); },
      [&] { suites = suites_of(commit); },
      [&] { report.check_runs = list(check_runs, read_check_run); },
      [&] { report.statuses = statuses_of(commit); },
  });
  for (const auto& suite : suites) {
    if (suite.of_actions && std::ranges::count(report.runs, suite.id, &WorkflowRun::suite_id) == 0) {
      add_unlisted_run(suite, commit, report);
    }
  }
  return report;
}

std::vector<WorkflowRun> Project::runs_of(const Sha& commit) {
  return workflow_runs({.query = {{"head_sha", commit}}});
}

std::vector<WorkflowRun> Project::latest_finished_runs() {
  return workflow_runs({.query = {{"status", "completed"}}, .must_settle = false, .first_page_only = true});
}

std::optional<Instant> Project::earliest_check_suite(const Sha& commit) {
  std::optional<Instant> earliest;
  for (const auto& suite : suites_of(commit)) {
    if (suite.created_at != Instant{}) earliest = std::min(suite.created_at, earliest.value_or(Instant::max()));
  }
  return earliest;
}

Strings Project::disabled_workflows() {
  Strings paths;
  for_each_workflow([&](json::Value workflow) {
    if (workflow["state"].string_or("").starts_with("disabled")) paths.push_back(workflow["path"].string());
  });
  return paths;
}

std::vector<RequiredCheck> Project::required_checks(const std::string& branch) {
  std::vector<RequiredCheck> of_protection;
  std::vector<RequiredCheck> required;
  const auto read_protection = [&] {
    const auto found = about_branch(branch);
    if (!found) return;
    const auto checks = (*found)["protection"]["required_status_checks"];
    if (checks["contexts"].is_null() || checks["enforcement_level"].string_or("") == "off") return;
    for (const auto& context : checks["contexts"].items()) of_protection.push_back({context.string()});
  };
  const auto read_rule = [&](json::Value rule) {
    if (rule["type"].string_or("") != "required_status_checks") return;
    for (const auto& check : rule["parameters"]["required_status_checks"].items()) {
      required.push_back({check["context"].string()});
    }
  };
  const auto read_rulesets = [&] {
    try {
      for_each({.path = fmt::format("{}/rules/branches/{}", root_, path_segment(branch))}, read_rule);
    } catch (const forge::Refused& refusal) {
      // A private repository on the free plan has no rulesets, and GitHub says so with a 403.
      if (!contains(refusal.what(), "Upgrade to GitHub")) throw;
    }
  };
  side_by_side({read_protection, [&] { unless_missing(read_rulesets); }});
  for (auto& check : of_protection) {
    if (std::ranges::count(required, check) == 0) required.push_back(std::move(check));
  }
  return required;
}

}  // namespace mergebot::github
