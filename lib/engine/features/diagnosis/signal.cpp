#include "engine/features/diagnosis/signal.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "config/documents.hpp"
#include "engine/features/diagnosis/run_reports.hpp"
#include "reports/workflow.hpp"
#include "reports/workflow_file.hpp"
#include "store/test_reports.hpp"

namespace mergebot::engine {
namespace {

constexpr std::size_t max_unstarted_workflows = 50;

reports::FileReader files_of_commit(const DiagnosisPorts& ports, const Sha& commit) {
  return [&ports, commit](const std::string& path) {
    return ports.mirror.read_file(commit, path, config::max_document_bytes);
  };
}

/// GitHub cannot tell that a file which does not parse was meant to run on a PR, so it may show no run at all.
void add_workflows_without_a_run(const DiagnosisPorts& ports, const Pull& pull, const Sha& merge_base,
                                 const CiReport& head, std::vector<UnstartedWorkflow>& unstarted) {
  std::size_t checked = 0;
  for (const auto& changed : ports.mirror.changed_paths(merge_base, pull.head)) {
    const auto blames_it = [&](const UnstartedWorkflow& known) {
      return known.error && known.error->file == changed.path;
    };
    if (!reports::is_workflow_file(changed.path) || std::ranges::any_of(unstarted, blames_it)) continue;
    const auto holds_it = [&](const std::string& folder) { return changed.path.starts_with(folder); };
    if (std::ranges::none_of(ports.ci.workflow_folders(), holds_it)) continue;
    if (std::ranges::count(head.runs, changed.path, &WorkflowRun::path) > 0) continue;
    if (++checked > max_unstarted_workflows) break;
    if (auto error = reports::find_syntax_error(changed.path, files_of_commit(ports, pull.head))) {
      unstarted.push_back({.name = changed.path, .error = std::move(error)});
    }
  }
}

std::vector<UnstartedWorkflow> unstarted_workflows(const DiagnosisPorts& ports, const Pull& pull, const Sha& merge_base,
                                                   const CiReport& head, const std::vector<WorkflowRun>& runs) {
  const bool have_files = !merge_base.empty() && ports.mirror.fetch({merge_base, pull.head});
  std::vector<UnstartedWorkflow> unstarted;
  for (const auto& run : runs) {
    auto& workflow = unstarted.emplace_back(UnstartedWorkflow{run.name.empty() ? run.path : run.name, run.url, {}});
    if (have_files && unstarted.size() <= max_unstarted_workflows) {
      workflow.error = reports::find_workflow_error(run.path, files_of_commit(ports, pull.head));
    }
  }
  if (have_files) add_workflows_without_a_run(ports, pull, merge_base, head, unstarted);
  return unstarted;
}

std::optional<WorkflowFile> workflow_at(const DiagnosisPorts& ports, const Sha& commit, const std::string& path) {
  try {
    const auto text = files_of_commit(ports, commit)(path);
    return text ? reports::read_workflow(path, *text) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;  // too large
  }
}

/// Those that ran on the merge base, were meant to run on PRs there, and have been deleted or told not to.
void add_removed_workflows(const DiagnosisPorts& ports, const Pull& pull, const Sha& merge_base, const CiReport& base,
                           const CiReport& head, std::vector<UnstartedWorkflow>& unstarted) {
  const auto runs_on_pulls = [&](const Sha& commit, const std::string& path) {
    const auto file = workflow_at(ports, commit, path);
    return file && (file->trigger("pull_request") != nullptr || file->trigger("pull_request_target") != nullptr);
  };
  auto without_a_run = base.runs;
  std::erase_if(without_a_run, [&](const WorkflowRun& run) {
    return std::ranges::any_of(head.runs,
                               [&](const auto& here) { return here.path == run.path || here.name == run.name; });
  });
  if (without_a_run.empty() || merge_base.empty() || !ports.mirror.fetch({merge_base, pull.head})) return;
  for (const auto& changed : ports.mirror.changed_paths(merge_base, pull.head)) {
    const auto run = std::ranges::find(without_a_run, changed.path, &WorkflowRun::path);
    if (run == without_a_run.end() || std::ranges::count(unstarted, changed.path, &UnstartedWorkflow::name) > 0)
      continue;
    if (runs_on_pulls(merge_base, changed.path) && !runs_on_pulls(pull.head, changed.path))
      unstarted.push_back({.name = run->name, .removed = true});
  }
}

/// The files of the workflows that have lost jobs, and of those that they call.
WorkflowFiles files_behind(const DiagnosisPorts& ports, const std::vector<LostJob>& lost, const Sha& merge_base) {
  constexpr std::size_t most_files = 50;
  WorkflowFiles files;
  if (lost.empty() || !ports.mirror.fetch({merge_base})) return files;
  Strings paths;
  const auto want = [&](const std::string& path) {
    if (reports::is_workflow_file(path) && paths.size() < most_files && !includes(paths, path)) paths.push_back(path);
  };
  for (const auto& job : lost) want(job.workflow_path);
  for (std::size_t next = 0; next < paths.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows
    const auto path = paths[next];
    auto file = workflow_at(ports, merge_base, path);
    if (!file) continue;
    for (const auto& job : file->jobs) want(job.calls);
    files.emplace(path, std::move(*file));
  }
  return files;
}

TestList named_tests(const DiagnosisPorts& ports, const std::vector<TestId>& tests) {
  TestList list{.total = tests.size()};
  ports.repo.read([&](store::Db& db) {
    for (std::size_t place = 0; place < std::min(tests.size(), TestList::most_names); ++place) {
      list.names.push_back(store::test_name(db, tests[place]));
    }
  });
  std::ranges::sort(list.names);
  return list;
}

WorkflowTests compare_test_reports(const DiagnosisPorts& ports, const ComparableRuns& runs, bool jobs_are_lost) {
  WorkflowTests tests{.workflow = runs.head.name, .run_failed = runs.head.outcome == Outcome::failure};
  auto base = reports_of_run(ports, runs.base);
  const auto head = reports_of_run(ports, runs.head);
  tests.unread = head.unread;
  for (const auto& artifact : base.unread) {
    if (artifact.problem != expired_artifact) tests.unread.push_back({artifact.name, artifact.problem, true});
  }
  if (runs.has_push_only_jobs && !jobs_are_lost) {
    std::erase_if(base.sources, [&](const auto& source) { return !head.sources.contains(source.first); });
  }
  const auto lost = lost_tests(base.results(), head.results(), head.unread.empty());
  tests.vanished = named_tests(ports, lost.vanished);
  tests.skipped = named_tests(ports, lost.skipped);
  tests.newly_expected_to_fail = named_tests(ports, lost.newly_expected_to_fail);
  tests.unexpectedly_passing = named_tests(ports, lost.unexpectedly_passing);
  return tests;
}

}  // namespace

std::string lost_signal(const DiagnosisPorts& ports, const Pull& pull, const Sha& merge_base, const CiReport& base,
                        const CiReport& head) {
  auto comparison = compare_ci(base, head);
  leave_out_push_only_jobs(comparison, files_behind(ports, comparison.lost_jobs, merge_base));
  SignalReport report{.workflows = unstarted_workflows(ports, pull, merge_base, head, comparison.not_started),
                      .jobs = comparison.lost_jobs};
  add_removed_workflows(ports, pull, merge_base, base, head, report.workflows);
  if (!ports.repo.settings().ci.test_reports.empty()) {
    for (const auto& runs : comparison.comparable) {
      const bool jobs_are_lost = std::ranges::count(comparison.lost_jobs, runs.base.path, &LostJob::workflow_path) > 0;
      report.tests.push_back(compare_test_reports(ports, runs, jobs_are_lost));
    }
  }
  return describe_lost_signal(report);
}

}  // namespace mergebot::engine
