#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/model/pull.hpp"
#include "core/model/timeline.hpp"
#include "store/db.hpp"

/// What the bot has seen that bears on whether a review stands.
namespace mergebot::store {

/// A review does not say what the PR's base was then, so the first that we see with it is kept. Returns that one.
Sha note_review_base(Db& db, RepoId repo, std::int64_t review, const Sha& base);
[[nodiscard]] std::optional<Sha> review_base(Db& db, RepoId repo, std::int64_t review);

void note_head_push(Db& db, RepoId repo, int pull, const Push& push);
/// Without `before`.
[[nodiscard]] Pushes head_pushes(Db& db, RepoId repo, int pull);

/// The last time that the PR landed or was reverted, or that `head` did on `branch` through any PR.
[[nodiscard]] std::optional<Instant> last_landed_at(Db& db, RepoId repo, int pull, const Sha& head,
                                                    const std::string& branch);
/// Through any PR, and reverted or not.
[[nodiscard]] bool has_head_landed(Db& db, RepoId repo, const Sha& head);

}  // namespace mergebot::store
