#pragma once

#include "core/diagnosis/classes.hpp"
#include "store/db.hpp"

/// What diagnosis knows, logs aside.
namespace mergebot::store {

struct MergeBaseLook {
  Instant time;
  bool finished = false;  // there was CI, and none of it was pending
};

[[nodiscard]] std::optional<MergeBaseLook> merge_base_look(Db& db, RepoId repo, const Sha& commit);
void save_merge_base_look(Db& db, RepoId repo, const Sha& commit, const MergeBaseLook& look);
/// Whether a PR, open or closed, has this head now.
[[nodiscard]] bool is_head_of_a_pull(Db& db, RepoId repo, const Sha& commit);

struct EarlierLanding {
  Sha commit;
  Sha revert_commit;  // empty if none is known
  Instant reverted_at;
};

/// Of this PR, or of the same head under another number.
[[nodiscard]] std::vector<EarlierLanding> earlier_landings(Db& db, RepoId repo, int pull, const Sha& head);
[[nodiscard]] std::vector<EarlierLanding> landings_reverted_since(Db& db, RepoId repo, Instant since);

[[nodiscard]] std::vector<UnstableMark> unstable_issues(Db& db, RepoId repo);
/// Without a job, forgets the issue. True if that changed anything.
bool set_unstable_issue(Db& db, RepoId repo, int issue, const std::optional<std::string>& job);
/// Nothing if the open issues have never been listed.
[[nodiscard]] std::optional<Instant> next_issue_listing(Db& db, RepoId repo);
void set_next_issue_listing(Db& db, RepoId repo, Instant time);
[[nodiscard]] int count_open_pulls(Db& db, RepoId repo);

[[nodiscard]] std::vector<Rerun> reruns(Db& db, RepoId repo, const Sha& head);
[[nodiscard]] bool wants_reruns(Db& db, RepoId repo, const Sha& head);
/// Does nothing if that attempt has one already.
void add_rerun(Db& db, RepoId repo, const Sha& head, const Rerun& rerun);
void save_rerun(Db& db, RepoId repo, const Sha& head, const Rerun& rerun);

/// Looks and re-runs.
void forget_diagnosis_before(Db& db, RepoId repo, Instant time);

}  // namespace mergebot::store
