#pragma once

#include "core/merge/merge.hpp"
#include "store/db.hpp"

namespace mergebot::store {

/// One PR's way onto a branch. It is written before the branch is, and is in doubt until confirmed.
struct Landing {
  std::int64_t id = 0;
  PinnedPull pull;
  std::string author;
  int asked_on = 0;    // the PR on which the merge was asked for
  int stacked_on = 0;  // the PR just below it in its stack, landed then or earlier; 0 if none
  std::string branch;
  MergeMethod method = MergeMethod::push;
  Sha former_tip;  // of the branch, when the gate was passed
  Sha commit;      // if the forge merges, empty until confirmed
  Instant time;
  bool confirmed = false;
  Sha revert_commit;
  Instant reverted_at;

  /// The forge merged it into a base that the PR got after the gate had passed it.
  [[nodiscard]] bool astray() const { return method != MergeMethod::push && branch != pull.base; }
};

/// Returns its id.
std::int64_t add_landing(Db& db, RepoId repo, const Landing& landing);
/// Takes its branch, former tip and commit as they turned out. False if it had been confirmed or forgotten already.
[[nodiscard]] bool confirm_landing(Db& db, const Landing& landing, Instant now);
/// For one in doubt that did not happen.
void forget_landing(Db& db, std::int64_t id);

[[nodiscard]] std::vector<Landing> landings_in_doubt(Db& db, RepoId repo, std::string_view branch);
/// Those with a landing or a revert in doubt.
[[nodiscard]] Strings branches_in_doubt(Db& db, RepoId repo);
/// On any branch, newest first.
[[nodiscard]] std::vector<Landing> landings_in_doubt_of(Db& db, RepoId repo, int pull);

/// False if it had been reverted already.
[[nodiscard]] bool mark_reverted(Db& db, std::int64_t id, const Sha& revert_commit, Instant now);

void rename_branch_of_landings(Db& db, RepoId repo, std::string_view former, std::string_view present);

// These see confirmed landings only.
[[nodiscard]] std::optional<Landing> latest_landing(Db& db, RepoId repo, int pull);
[[nodiscard]] std::optional<Landing> landing_of_commit(Db& db, RepoId repo, const Sha& commit);
[[nodiscard]] std::optional<Landing> landing_with_id(Db& db, std::int64_t id);
/// The unreverted landings on `branch` of the PRs that were stacked directly on `pull`.
[[nodiscard]] std::vector<Landing> landings_stacked_on(Db& db, RepoId repo, int pull, std::string_view branch);
[[nodiscard]] bool has_landing_on(Db& db, RepoId repo, std::string_view branch);
[[nodiscard]] bool has_landed_before(Db& db, RepoId repo, std::string_view author);
[[nodiscard]] std::optional<Instant> last_reverted_at(Db& db, RepoId repo, int pull);

}  // namespace mergebot::store
