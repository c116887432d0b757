#pragma once

#include "forge/repository.hpp"
#include "store/db.hpp"

namespace mergebot::store {

struct Repo {
  RepoId id = 0;
  forge::Repository remote;  // its id is 0 until a webhook has come
  Instant first_seen_at;
  Instant caught_up_to;
  std::int64_t revision = 0;
};

[[nodiscard]] Repo repo(Db& db, RepoId id);
/// "owner/name", in any letter case. An owner's bare name finds the row that holds its policy and its audit entries.
[[nodiscard]] std::optional<Repo> repo_named(Db& db, std::string_view name);
[[nodiscard]] std::optional<Repo> repo_with_forge_id(Db& db, std::int64_t id);
[[nodiscard]] std::vector<Repo> repos(Db& db);
[[nodiscard]] std::vector<Repo> repos_of(Db& db, std::string_view owner);

/// Finds or adds a repository of which only the name is known.
RepoId reserve_repo(Db& db, std::string_view name);

struct Sighting {
  RepoId repo = 0;
  bool first = false;
};

/// Finds or adds the repository by the forge's id, and takes over what was stored under its name before that was known.
Sighting note_repo(Db& db, const forge::Repository& remote, Instant now);

void set_caught_up_to(Db& db, RepoId id, Instant time);
/// From now on no command written before `time` runs.
void forget_commands_before(Db& db, RepoId id, Instant time);
/// Says that every remembered verdict of the repository is out of date.
void revise_repo(Db& db, RepoId id);

}  // namespace mergebot::store
