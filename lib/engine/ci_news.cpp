#include "engine/ci_news.hpp"

#include "engine/features.hpp"
#include "engine/merging.hpp"
#include "store/ci.hpp"
#include "store/merges.hpp"

namespace mergebot::engine {
namespace {

constexpr Duration routine_news_delay = std::chrono::seconds(1);

void ci_changed(const Transaction& tx, const Sha& head) {
  for (const int pull : store::merges_with_head(tx.db, tx.repo, head)) tx.schedule(advance_task, pull);
  tell_features(&Feature::ci_changed, tx, head);
}

/// Nearly all webhooks are of this kind, and few merges can land before the run has ended.
bool is_routine(const Transaction& tx, const CheckRun& check) {
  const bool harmless =
      check.outcome == Outcome::pending || check.outcome == Outcome::success || check.outcome == Outcome::skipped;
  return harmless && store::run_is_pending(tx.db, tx.repo, check.head, check.suite_id);
}

void pass_news_on(Context& context) {
  context.finish([&](const Transaction& tx) { ci_changed(tx, context.task.fields.at("head")); },
                 store::Durability::deferred);
}

}  // namespace

const TaskKind ci_news_task{.name = "ci_news", .lane = "ci_news", .run = pass_news_on};

void record_ci(const Transaction& tx, const WorkflowRun& run) {
  if (store::note_ci(tx.db, tx.repo, run)) ci_changed(tx, run.head);
}

void record_ci(const Transaction& tx, const CheckRun& check) {
  if (!store::note_ci(tx.db, tx.repo, check)) return;
  if (!is_routine(tx, check)) return ci_changed(tx, check.head);
  tx.schedule_if_absent(ci_news_task, {{"head", check.head}}, tx.now + routine_news_delay);
}

void record_ci(const Transaction& tx, const CommitStatus& status) {
  if (store::note_ci(tx.db, tx.repo, status)) ci_changed(tx, status.head);
}

void record_ci(const Transaction& tx, const Sha& head, const CiReport& report) {
  if (store::note_ci(tx.db, tx.repo, report)) ci_changed(tx, head);
}

}  // namespace mergebot::engine
