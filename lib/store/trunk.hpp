#pragma once

#include <functional>

#include "core/trunk/history.hpp"
#include "store/db.hpp"

/// The default branch's first-parent commits, and what its own runs made of them.
namespace mergebot::store {

/// The newest `limit`, newest first.
[[nodiscard]] std::vector<TrunkCommit> trunk_commits(Db& db, RepoId repo, int limit);
[[nodiscard]] std::optional<TrunkCommit> trunk_commit(Db& db, RepoId repo, const Sha& sha);

/// The attempts that are pending or ended at `since` or later, of the jobs whose full names `wanted` accepts.
[[nodiscard]] JobHistory job_history(Db& db, RepoId repo, const std::function<bool(const std::string&)>& wanted,
                                     Instant since);

[[nodiscard]] std::optional<TrunkCommit> trunk_commit_at(Db& db, RepoId repo, std::int64_t position);
/// Among the newest `within`.
[[nodiscard]] std::optional<TrunkCommit> newest_green_commit(Db& db, RepoId repo, int within);
/// Every attempt on one commit, each job's in order.
[[nodiscard]] std::vector<TrunkResult> trunk_results(Db& db, RepoId repo, std::int64_t position);
[[nodiscard]] std::optional<TrunkResult> decisive_result(Db& db, RepoId repo, std::int64_t position, std::int64_t job);
/// The newest `most` from one position to another, the oldest first.
[[nodiscard]] JobHistory decisive_results(Db& db, std::int64_t job, std::int64_t first, std::int64_t last, int most);
[[nodiscard]] std::vector<TrunkCommit> trunk_commits_between(Db& db, RepoId repo, std::int64_t first,
                                                             std::int64_t last);
[[nodiscard]] TrunkReverts trunk_reverts(Db& db, RepoId repo);

void add_trunk_commit(Db& db, RepoId repo, const TrunkCommit& commit);
/// With their results. True if there were any.
bool drop_trunk_commits_after(Db& db, RepoId repo, std::int64_t position);
/// 0 says that it has none. A PR that is known already stays.
void set_trunk_pull(Db& db, RepoId repo, const Sha& sha, int pull);
void set_trunk_standing(Db& db, RepoId repo, const Sha& sha, Outcome required, bool unfinished);

/// Writes only what differs, and returns that, both as it was and as it is. What logs said is kept.
std::vector<TrunkResult> replace_trunk_results(Db& db, RepoId repo, std::int64_t position,
                                               const std::vector<TrunkResult>& results, Instant now);
/// `paths` is sorted. True if it was news.
bool replace_green_workflows(Db& db, RepoId repo, std::int64_t position, const Strings& paths);
void set_trunk_failures(Db& db, RepoId repo, const Sha& sha, const Check& check, const JobFailures& failures);
/// Of the job's attempt that counts.
void unread_trunk_log(Db& db, RepoId repo, std::int64_t position, const std::string& job);

struct LookQuery {
  int among_newest = 0;
  int most = 0;
  Instant news_since;
  Instant unheard_since;  // the same, for a commit on which no job is known
  Instant quiet_since;
  bool any_required = false;
};

/// Commits that are unfinished, red, or lack a required check. They take turns.
[[nodiscard]] std::vector<Sha> take_commits_to_look_at(Db& db, RepoId repo, const LookQuery& query, Instant now);

/// Removes some of the oldest commits that have had no news since `before`. True if it should be called again.
[[nodiscard]] bool prune_trunk(Db& db, RepoId repo, Instant before, int keep_newest);

}  // namespace mergebot::store
