#pragma once

#include "core/merge/merge.hpp"
#include "store/db.hpp"

namespace mergebot::store {

[[nodiscard]] std::optional<Merge> merge_of(Db& db, RepoId repo, int pull);
void save_merge(Db& db, RepoId repo, int pull, const Merge& merge);

// Each of these gives the PRs on which an active merge was asked for.
[[nodiscard]] std::vector<int> active_merges(Db& db, RepoId repo);
/// Those that would land this commit or PR, perhaps as part of a stack.
[[nodiscard]] std::vector<int> merges_with_head(Db& db, RepoId repo, const Sha& head);
[[nodiscard]] std::vector<int> merges_with_pull(Db& db, RepoId repo, int member);

/// Up to `most` active merges of any repository, such that repeated calls go round them all.
[[nodiscard]] std::vector<std::pair<RepoId, int>> take_merges_to_recheck(Db& db, int most, Instant now);
[[nodiscard]] int count_active_merges(Db& db);
/// Without counting them all.
[[nodiscard]] bool active_merges_exceed(Db& db, int count);

[[nodiscard]] bool has_merge_onto(Db& db, RepoId repo, std::string_view branch);

}  // namespace mergebot::store
