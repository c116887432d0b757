#include "core/trunk/history.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "core/checks/check_names.hpp"

namespace mergebot {
namespace {

constexpr std::size_t most_logged_jobs = 20;
constexpr int most_logged_attempts = 5;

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

/// `results` has each job's attempts in order.
void mark_decisive(std::vector<TrunkResult>& results) {
  std::map<std::string_view, TrunkResult*> last;
  for (auto& result : results) {
    if (!is_red(result.check.outcome) && result.check.outcome != Outcome::success) continue;
    auto& kept = last[result.check.name];
    // Two workflows can give their jobs one name. Then both must pass.
    if (kept == nullptr || !kept->latest || !is_red(kept->check.outcome)) kept = &result;
  }
  for (const auto& [name, result] : last) result->decisive = true;
}

}  // namespace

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
  mark_decisive(results);
  return results;
}

Strings green_workflows(const std::vector<TrunkResult>& of_commit) {
  std::map<std::string, bool> all_passed;
  std::set<std::string> ran;
  for (const auto& result : of_commit) {
    const auto& path = result.check.workflow_path;
    if (!result.latest || path.empty()) continue;
    all_passed.try_emplace(path, true).first->second &= passed(result.check);
    if (result.check.outcome == Outcome::success) ran.insert(path);
  }
  Strings paths;
  for (const auto& path : ran) {
    if (all_passed.at(path)) paths.push_back(path);
  }
  return paths;
}

std::vector<Check> logs_to_read(const std::vector<TrunkResult>& of_commit, const Strings& required) {
  std::map<std::string_view, int> logs_of_job;
  std::vector<const Check*> unread;
  for (const auto& result : of_commit) {
    if (!is_red(result.check.outcome)) continue;
    if (result.failures) {
      ++logs_of_job[result.check.name];
    } else {
      unread.push_back(&result.check);
    }
  }
  std::ranges::stable_partition(unread, [&](const Check* check) { return any_selects(required, check->name); });
  std::vector<Check> chosen;
  for (const auto* check : unread) {
    // Other jobs that failed sooner must not use up the required ones' share.
    const bool is_required = any_selects(required, check->name);
    const auto rivals = std::ranges::count_if(
        logs_of_job, [&](const auto& job) { return !is_required || any_selects(required, job.first); });
    if (!logs_of_job.contains(check->name) && std::cmp_greater_equal(rivals, most_logged_jobs)) continue;
    if (++logs_of_job[check->name] <= most_logged_attempts) chosen.push_back(*check);
  }
  return chosen;
}

bool reads_as_revert(std::string_view commit_message) {
  const auto start = lower(commit_message.substr(0, 7));
  return start == "revert " || start == "revert:" || start == "revert(" ||
         contains(commit_message, "This reverts commit ") || contains(commit_message, "\n\nRevert \"");
}

}  // namespace mergebot
