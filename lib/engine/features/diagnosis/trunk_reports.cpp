#include "engine/features/diagnosis/trunk_reports.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "engine/features/diagnosis/run_reports.hpp"
#include "store/test_reports.hpp"

namespace mergebot::engine {
namespace {

constexpr std::chrono::days test_report_retention{14};
/// Beyond `ci.flaky_window`. This is also how long a deleted test is listed as vanished.
constexpr std::chrono::days test_name_retention{30};

std::optional<WorkflowRun> next_run_to_count(store::Db& db, const store::Repo& repo, const CiSettings& settings,
                                             Instant now) {
  if (settings.test_reports.empty()) return std::nullopt;
  return store::uncounted_trunk_run(db, repo.id, repo.remote.default_branch, now - settings.flaky_window);
}

void count_source(const DiagnosisPorts& ports, const WorkflowRun& run, const std::string& name,
                  const SourceReports& reports, bool all_read) {
  // A scheduled run may have tests that a push has not.
  const auto source = ports.repo.write(
      [&](const Transaction& tx) { return store::test_source(tx.db, tx.repo, run, run.event + " " + name); });
  write_in_batches(ports, reports.results, [&](const Transaction& tx, const auto& test) {
    const bool ran = test.second != TestState::skipped;
    if (ran || all_read) store::count_trunk_test(tx.db, run, source.id, test.first, ran);
  });
  // Where a test failed, the job may have stopped at it. Where another job failed, it may have been a shard of this
  // one.
  const bool passed_by_itself =
      run.outcome == Outcome::failure && reports.artifacts >= source.artifacts &&
      std::ranges::none_of(reports.results, [](const auto& test) { return test.second == TestState::failed; });
  if (!all_read || reports.results.empty() || (run.outcome != Outcome::success && !passed_by_itself)) return;
  ports.repo.write([&](const Transaction& tx) {
    store::mark_source_whole(tx.db, run, {source.id, reports.artifacts});
  });
}

/// One run at a time, so that a backlog does not keep a worker from other tasks.
Step count_next_trunk_run(const DiagnosisPorts& ports, const CountTrunkRun& /*task*/, Run& run) {
  const auto next = ports.repo.read(
      [&](store::Db& db) { return next_run_to_count(db, ports.repo, ports.repo.settings().ci, ports.repo.now()); });
  if (!next) return run.done();

  const auto reports = reports_of_run(ports, *next);
  for (const auto& artifact : reports.unread) {
    spdlog::warn("{}: skipped the artifact {} of run {}: {}", ports.repo.remote.name, one_line(artifact.name), next->id,
                 one_line(artifact.problem));
  }

  const bool all_read = reports.unread.empty();
  for (const auto& [name, source] : reports.sources) count_source(ports, *next, name, source, all_read);
  return run.again([&](const Transaction& tx) {
    const bool whole = all_read && next->outcome == Outcome::success && !reports.sources.empty();
    if (!all_read) store::mark_reports_unread(tx.db, tx.repo, *next);
    store::mark_trunk_run_counted(tx.db, tx.repo, *next, whole);
  });
}

}  // namespace

Duties<DiagnosisPorts> trunk_report_duties() { return {{count_next_trunk_run}}; }

void tend_test_reports(const Transaction& tx, const CaughtUp& round) {
  const auto& settings = round.settings.ci;
  store::prune_test_reports(tx.db, tx.repo, tx.now - test_report_retention,
                            tx.now - test_name_retention - settings.flaky_window);
  if (next_run_to_count(tx.db, round.repo, settings, tx.now)) tx.schedule(CountTrunkRun{});
}

}  // namespace mergebot::engine
