#include "core/trunk/history.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace mergebot {
namespace {

/// Other events, such as a comment or another run's end, are filed under the default branch whatever code they test.
bool tests_its_own_commit(const WorkflowRun& run) {
  return run.event == "push" || run.event == "schedule" || run.event == "workflow_dispatch";
}

/// Each finished check run and status, named as it would be if it were the only one.
std::vector<Check> finished_one_by_one(const CiReport& report, std::string_view own_login) {
  std::map<std::int64_t, const WorkflowRun*> run_of_suite;
  for (const auto& run : report.runs) run_of_suite[run.suite_id] = &run;
  std::vector<Check> checks;
  const auto add = [&](const CiReport& alone) {
    for (auto& check : fold_checks(alone, own_login)) {
      if (check.outcome != Outcome::pending) checks.push_back(std::move(check));
    }
  };
  for (const auto& check_run : report.check_runs) {
    CiReport alone{.check_runs = {check_run}};
    if (const auto run = run_of_suite.find(check_run.suite_id); run != run_of_suite.end()) {
      alone.runs.emplace_back(*run->second).outcome = Outcome::success;
    }
    add(alone);
  }
  for (const auto& status : report.statuses) add({.statuses = {status}});
  return checks;
}

}  // namespace

bool is_red(Outcome outcome) {
  return outcome == Outcome::failure || outcome == Outcome::timed_out || outcome == Outcome::startup_failure;
}

CiReport own_runs(CiReport report, std::string_view branch) {
  std::set<std::int64_t> foreign_suites;
  std::erase_if(report.runs, [&](const WorkflowRun& run) {
    if (run.branch == branch && tests_its_own_commit(run)) return false;
    foreign_suites.insert(run.suite_id);
    return true;
  });
  std::erase_if(report.check_runs, [&](const CheckRun& check) { return foreign_suites.contains(check.suite_id); });
  return report;
}

std::vector<TrunkResult> attempts_in(const CiReport& report, std::string_view own_login) {
  std::vector<TrunkResult> results;
  std::set<std::pair<std::string, std::int64_t>> taken;
  const auto take = [&](Check check, bool latest) {
    if (taken.emplace(check.name, check.id).second) results.push_back({.check = std::move(check), .latest = latest});
  };
  for (auto& check : fold_checks(report, own_login)) {
    if (awaits_its_run(check)) continue;
    // A failure that is being run again shows as pending under its old id, which the failure itself needs.
    if (check.outcome == Outcome::pending) check.id = 0;
    take(std::move(check), true);
  }
  for (auto& check : finished_one_by_one(report, own_login)) take(std::move(check), false);
  std::ranges::sort(results, {},
                    [](const TrunkResult& each) { return std::tie(each.check.name, each.latest, each.check.id); });
  return results;
}

}  // namespace mergebot
