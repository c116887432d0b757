#pragma once

#include "core/model/pull.hpp"
#include "core/model/timeline.hpp"
#include "store/db.hpp"

namespace mergebot::store {

struct KnownPull {
  int number = 0;
  std::string author;
  bool open = true;
  Sha head;
  Instant head_seen_at;  // the head arrived no later than this
  std::string base;
  Sha base_sha;
  Instant updated_at;
  std::int64_t revision = 0;
};

[[nodiscard]] std::optional<KnownPull> known_pull(Db& db, RepoId repo, int number);
[[nodiscard]] std::vector<int> open_pulls_at(Db& db, RepoId repo, const Sha& head);
/// Those that have this head, open or not, and those that landed with it.
[[nodiscard]] std::vector<int> pulls_that_ended_at(Db& db, RepoId repo, const Sha& head);

/// Keeps whichever is newer, this or what is stored. True if that changed anything.
bool note_pull(Db& db, RepoId repo, const Pull& pull);
/// Says that a remembered verdict of the PR is out of date.
void revise_pull(Db& db, RepoId repo, int number);

void note_head_arrival(Db& db, RepoId repo, int pull, const Sha& head, Instant time);
/// The bot's own rebase counts as having arrived at `time`, whatever its webhook says later.
void note_own_rebase(Db& db, RepoId repo, int pull, const Sha& head, Instant time);
[[nodiscard]] std::optional<Instant> head_arrival(Db& db, RepoId repo, int pull, const Sha& head);
[[nodiscard]] bool has_head_after(Db& db, RepoId repo, int pull, Instant time);

void note_base_change(Db& db, RepoId repo, int pull, const BaseChange& change);
/// Oldest first.
[[nodiscard]] std::vector<BaseChange> base_changes(Db& db, RepoId repo, int pull);
/// The PRs that have left this base, each with the tip that it had then.
[[nodiscard]] std::vector<std::pair<int, Sha>> pulls_that_left(Db& db, RepoId repo, std::string_view branch);

}  // namespace mergebot::store
