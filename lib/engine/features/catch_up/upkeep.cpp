#include "engine/features/catch_up/upkeep.hpp"

#include "store/retention.hpp"

namespace mergebot::engine {
namespace {

/// GitHub can redeliver a webhook for three days, and Enterprise Server for seven.
constexpr Duration delivery_retention = std::chrono::days(8);

Step prune_inbox(const Repo& /*repo*/, const PruneInbox& /*task*/, Run& run) {
  return run.done([](const Transaction& tx) {
    store::prune_deliveries(tx.db, tx.now - delivery_retention);
    store::prune_remarks(tx.db, tx.repo, tx.now - remark_retention);
  });
}

}  // namespace

Duties<Repo> upkeep_duties() { return {{prune_inbox}}; }

}  // namespace mergebot::engine
