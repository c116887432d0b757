#include "engine/features/diagnosis/trunk_reports.hpp"

#include <spdlog/spdlog.h>

#include <variant>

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
  write_in_batches(ports, reports.results, [&](const Transaction& tx, const auto& test) {
    const bool ran = test.second != TestState::skipped;
    if (ran || all_read) store::count_trunk_test(tx.db, *next, test.first, ran);
  });
  return run.again([&](const Transaction& tx) {
    const bool whole = all_read && next->outcome == Outcome::success && !reports.results.empty();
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
