#include "engine/upkeep/upkeep.hpp"

#include "engine/merging.hpp"
#include "store/audit.hpp"
#include "store/backup.hpp"
#include "store/merges.hpp"
#include "store/retention.hpp"

namespace mergebot::engine {
namespace {

/// GitHub can redeliver a webhook for three days, and Enterprise Server for seven.
constexpr Duration delivery_retention = std::chrono::days(8);

void prune_inbox_now(Context& context) {
  context.finish([](const Transaction& tx) {
    store::prune_deliveries(tx.db, tx.now - delivery_retention);
    store::prune_remarks(tx.db, tx.repo, tx.now - remark_retention);
  });
}

void end_restored_merge(Context& context) {
  context.finish([&](const Transaction& tx) {
    apply_event(context, tx, context.task.number,
                MergeBroke{std::stoll(context.task.fields.at("serial")),
                           "The bot was restored from a backup, and cannot tell what became of this merge since."});
  });
}

const TaskKind prune_inbox_task{.name = "prune_inbox", .lane = "upkeep", .run = prune_inbox_now};
const TaskKind end_restored_merge_task{
    .name = "end_restored_merge", .lane = pull_lane, .ordered = true, .run = end_restored_merge};

}  // namespace

Feature upkeep_feature() {
  return {.tasks = {&prune_inbox_task, &end_restored_merge_task},
          .caught_up = [](const Context&, const Transaction& tx) {
            tx.schedule(prune_inbox_task, 0, {}, tx.now + std::chrono::days(1));
          }};
}

void resume_from_backup(store::Db& db, Instant now) {
  if (!store::take_backup_mark(db)) return;
  // Any of the saved commands, and any written since, may have run. So may a `cancel` of any saved merge.
  store::drop_tasks(db);
  for (const auto& repo : store::repos(db)) {
    const Transaction tx{db, repo.id, now};
    store::forget_commands_before(db, repo.id, now);
    store::add_audit(db, repo.id, {.time = now, .action = "restored", .detail = "from a backup"});
    for (const int pull : store::active_merges(db, repo.id)) {
      const auto serial = store::merge_of(db, repo.id, pull).value().serial;
      tx.schedule(end_restored_merge_task, pull, {{"serial", std::to_string(serial)}});
    }
  }
}

}  // namespace mergebot::engine
