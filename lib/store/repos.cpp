#include "store/repos.hpp"

namespace mergebot::store {
namespace {

#define REPO_COLUMNS                                                                                              \
  "SELECT id, forge_id, name, installation, default_branch, private, first_seen_at, caught_up_to, revision FROM " \
  "repos "

}  // namespace

Repo repo(Db& db, RepoId id) { return db.first<Repo>(REPO_COLUMNS "WHERE id = ?", {id}).value(); }

std::optional<Repo> repo_named(Db& db, std::string_view name) {
  return db.first<Repo>(REPO_COLUMNS "WHERE name = ?", {name});
}

std::optional<Repo> repo_with_forge_id(Db& db, std::int64_t id) {
  return db.first<Repo>(REPO_COLUMNS "WHERE forge_id = ?", {id});
}

std::vector<Repo> repos(Db& db) { return db.all<Repo>(REPO_COLUMNS "WHERE instr(name, '/') ORDER BY name", {}); }

std::vector<Repo> repos_of(Db& db, std::string_view owner) {
  // "0" follows "/".
  return db.all<Repo>(REPO_COLUMNS "WHERE name > ?1 || '/' AND name < ?1 || '0' ORDER BY name", {owner});
}

RepoId reserve_repo(Db& db, std::string_view name) {
  const auto known = repo_named(db, name);
  return known ? known->id : db.insert("INSERT INTO repos (name) VALUES (?)", {name});
}

Sighting note_repo(Db& db, const forge::Repository& remote, Instant now) {
  auto known = repo_with_forge_id(db, remote.id);
  const bool first = !known;
  if (first) {
    // A repository that took the name of another does not get its rules.
    db.run("UPDATE repos SET name = NULL WHERE name = ? AND forge_id IS NOT NULL", {remote.name});
    known = repo(db, reserve_repo(db, remote.name));
    const Instant second = std::chrono::floor<std::chrono::seconds>(now);
    db.run("UPDATE repos SET forge_id = ?1, first_seen_at = ?2, caught_up_to = ?2 WHERE id = ?3",
           {remote.id, second, known->id});
  }
  const auto& was = known->remote;
  const auto installation = remote.installation != 0 ? remote.installation : was.installation;
  const auto& branch = remote.default_branch.empty() ? was.default_branch : remote.default_branch;
  if (was.name != remote.name || was.installation != installation || was.default_branch != branch ||
      was.is_private != remote.is_private) {
    db.run("UPDATE repos SET name = NULL WHERE name = ? AND id != ?", {remote.name, known->id});
    db.run(
        "UPDATE repos SET name = ?, installation = ?, default_branch = ?, private = ?, revision = revision + 1 "
        "WHERE id = ?",
        {remote.name, installation, branch, remote.is_private, known->id});
  }
  return {known->id, first};
}

void set_caught_up_to(Db& db, RepoId id, Instant time) {
  db.run("UPDATE repos SET caught_up_to = ?1 WHERE id = ?2 AND caught_up_to < ?1", {time, id});
}

void forget_commands_before(Db& db, RepoId id, Instant time) {
  db.run("UPDATE repos SET first_seen_at = ?1, caught_up_to = ?1, restored_at = ?1 WHERE id = ?2", {time, id});
}

void revise_repo(Db& db, RepoId id) { db.run("UPDATE repos SET revision = revision + 1 WHERE id = ?", {id}); }

}  // namespace mergebot::store
