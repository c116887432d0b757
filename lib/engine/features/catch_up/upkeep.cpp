#include "engine/features/catch_up/upkeep.hpp"

#include "engine/repo/merges.hpp"
#include "store/audit.hpp"
#include "store/backup.hpp"
#include "store/merges.hpp"
#include "store/retention.hpp"

namespace mergebot::engine {
namespace {

/// GitHub can redeliver a webhook for three days, and Enterprise Server for seven.
constexpr Duration delivery_retention = std::chrono::days(8);

struct EndRestoredMerge {
  static constexpr Kind kind{.name = "end_restored_merge", .lane = pull_lane, .ordered = true};
  int number = 0;
  std::int64_t serial = 0;
  void fields(auto& each) { each("serial", serial); }
};

Step prune_inbox(const Repo& /*repo*/, const PruneInbox& /*task*/, Run& run) {
  return run.done([](const Transaction& tx) {
    store::prune_deliveries(tx.db, tx.now - delivery_retention);
    store::prune_remarks(tx.db, tx.repo, tx.now - remark_retention);
  });
}

Step end_restored_merge(const Repo& repo, const EndRestoredMerge& task, Run& run) {
  return run.done([&](const Transaction& tx) {
    apply_event(repo, tx, task.number,
                MergeBroke{task.serial,
                           "The bot was restored from a backup, and cannot tell what became of this merge since."});
  });
}

}  // namespace

Duties<Repo> upkeep_duties() { return {{prune_inbox}, {end_restored_merge}}; }

void resume_from_backup(const Records& records, store::Db& db) {
  if (!store::take_backup_mark(db)) return;
  // Any of the saved commands, and any written since, may have run. So may a `cancel` of any saved merge.
  store::drop_tasks(db);
  for (const auto& repo : store::repos(db)) {
    const auto tx = records.about(db, repo.id);
    store::forget_commands_before(db, repo.id, tx.now);
    store::add_audit(db, repo.id, {.time = tx.now, .action = "restored", .detail = "from a backup"});
    for (const int pull : store::active_merges(db, repo.id)) {
      tx.schedule(EndRestoredMerge{pull, store::merge_of(db, repo.id, pull).value().serial});
    }
  }
}

}  // namespace mergebot::engine
