#include <spdlog/spdlog.h>

#include <variant>

#include "engine/signal/run_reports.hpp"
#include "engine/signal/signal.hpp"
#include "store/test_reports.hpp"

namespace mergebot::engine {
namespace {

constexpr std::chrono::days test_report_retention{14};
/// Beyond `ci.flaky_window`. This is also how long a deleted test is listed as vanished.
constexpr std::chrono::days test_name_retention{30};

void count_next_trunk_run(Context& context);

const TaskKind trunk_reports_task{
    .name = "read_trunk_reports", .lane = "reports", .urgency = forge::Urgency::cosmetic, .run = count_next_trunk_run};

std::optional<WorkflowRun> next_run_to_count(const Context& context, store::Db& db) {
  const auto& settings = context.settings().ci;
  if (settings.test_reports.empty()) return std::nullopt;
  return store::uncounted_trunk_run(db, context.repo.id, context.repo.remote.default_branch,
                                    context.now() - settings.flaky_window);
}

/// One run at a time, so that a backlog does not keep a worker from other tasks.
void count_next_trunk_run(Context& context) {
  const auto next = context.read([&](store::Db& db) { return next_run_to_count(context, db); });
  if (!next) return;
  const auto& run = *next;
  const auto reports = reports_of_run(context, run);
  for (const auto& artifact : reports.unread) {
    spdlog::warn("{}: skipped the artifact {} of run {}: {}", context.repo.remote.name, one_line(artifact.name), run.id,
                 one_line(artifact.problem));
  }

  const bool all_read = reports.unread.empty();
  write_in_batches(context, reports.results, [&](const Transaction& tx, const auto& test) {
    const bool ran = test.second != TestState::skipped;
    if (ran || all_read) store::count_trunk_test(tx.db, run, test.first, ran);
  });
  context.finish([&](const Transaction& tx) {
    const bool whole = all_read && run.outcome == Outcome::success && !reports.results.empty();
    store::mark_trunk_run_counted(tx.db, tx.repo, run, whole);
    if (next_run_to_count(context, tx.db)) tx.schedule(trunk_reports_task);
  });
}

void count_finished_trunk_run(const Transaction& tx, const forge::Event& event) {
  const auto* run = std::get_if<WorkflowRun>(&event.what);
  if (run == nullptr || run->outcome == Outcome::pending) return;
  if (run->branch == store::repo(tx.db, tx.repo).remote.default_branch) tx.schedule(trunk_reports_task);
}

void tend_test_reports(const Context& context, const Transaction& tx) {
  store::prune_test_reports(tx.db, tx.repo, tx.now - test_report_retention,
                            tx.now - test_name_retention - context.settings().ci.flaky_window);
  if (next_run_to_count(context, tx.db)) tx.schedule(trunk_reports_task);
}

}  // namespace

Feature signal_feature() {
  return {.tasks = {&trunk_reports_task}, .heard = count_finished_trunk_run, .caught_up = tend_test_reports};
}

}  // namespace mergebot::engine
