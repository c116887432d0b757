#pragma once

#include "core/rebase/rebase.hpp"
#include "store/db.hpp"

namespace mergebot::store {

struct RecordedRebase {
  Rebase rebase;
  Strings ignored;  // for `merge -r -i`: the checks that were failing before it
  std::optional<Instant> pushed_at;
};

// A rebase belongs to the task that runs its command.
/// Replaces the task's earlier one, and forgets all that are more than 30 days old.
void save_rebase(Db& db, RepoId repo, std::int64_t task, const Rebase& rebase, const Strings& ignored, Instant now);
[[nodiscard]] std::optional<RecordedRebase> rebase_of_task(Db& db, std::int64_t task);
void mark_rebase_pushed(Db& db, std::int64_t task, Instant now);

/// Whether the bot's own rebases, and nothing else, led from `earlier` to `head` without adding to the PR.
[[nodiscard]] bool was_rebased_from(Db& db, RepoId repo, int pull, const Sha& head, const Sha& earlier);

/// The heads from which the bot has rebased the PR since that time.
[[nodiscard]] std::vector<Sha> heads_rebased_since(Db& db, RepoId repo, int pull, Instant since);

}  // namespace mergebot::store
