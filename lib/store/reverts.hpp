#pragma once

#include "core/revert/revert.hpp"
#include "store/db.hpp"

namespace mergebot::store {

/// A try at undoing one landing. It is written before anything is pushed.
struct Revert {
  std::int64_t id = 0;
  std::int64_t landing = 0;
  std::int64_t request = 0;  // the same for every try that follows from one command
  RevertOrder order;
  std::string branch;
  Sha former_tip;
  Sha commit;
  std::int64_t proposal = 0;  // 0 for a push straight to the branch, which is in doubt until confirmed
  Instant time;
};

/// Returns its id.
std::int64_t add_revert(Db& db, RepoId repo, const Revert& revert);
/// Also drops the other tries at its landing.
void confirm_revert(Db& db, const Revert& revert);
void forget_revert(Db& db, std::int64_t id);

[[nodiscard]] std::vector<Revert> reverts_in_doubt(Db& db, RepoId repo);
[[nodiscard]] bool has_revert_in_doubt(Db& db, std::int64_t landing);
/// Those that wait for this proposal to land.
[[nodiscard]] std::vector<Revert> proposed_reverts(Db& db, RepoId repo, std::int64_t proposal);
[[nodiscard]] std::optional<Revert> confirmed_revert(Db& db, std::int64_t landing);
[[nodiscard]] bool has_reverted_for(Db& db, RepoId repo, int pull, std::int64_t request);

}  // namespace mergebot::store
