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

}  // namespace mergebot::store
