#pragma once

#include <optional>
#include <vector>

#include "core/checks/pull_history.hpp"
#include "store/db.hpp"

/// What the bot has seen of how a PR came to its present head.
namespace mergebot::store {

[[nodiscard]] HeadArrival arrival_of(Db& db, RepoId repo, const Pull& pull);
/// The latest of its other heads on which any CI was seen.
[[nodiscard]] std::optional<Sha> head_before(Db& db, RepoId repo, const Pull& pull);
/// Open or closed, the newest first.
[[nodiscard]] std::vector<int> other_pulls_at(Db& db, RepoId repo, const Pull& pull, int most);

}  // namespace mergebot::store
