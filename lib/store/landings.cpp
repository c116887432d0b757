#include "store/landings.hpp"

namespace mergebot::store {
namespace {

#define LANDING_COLUMNS                                                                                          \
  "SELECT id, pull, head, base, author, asked_on, stacked_on, branch, method, former_tip, landed_commit, time, " \
  "confirmed, revert_commit, reverted_at FROM landings "

}  // namespace

std::int64_t add_landing(Db& db, RepoId repo, const Landing& landing) {
  return db.insert(
      "INSERT INTO landings (repo, pull, head, base, author, asked_on, stacked_on, branch, method, "
      "former_tip, landed_commit, time, confirmed, revert_commit, reverted_at) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      {repo, landing.pull.number, landing.pull.head, landing.pull.base, landing.author, landing.asked_on,
       landing.stacked_on, landing.branch, name_of(landing.method), landing.former_tip, landing.commit, landing.time,
       landing.confirmed, landing.revert_commit, landing.reverted_at});
}

bool confirm_landing(Db& db, const Landing& landing, Instant now) {
  if (db.run("UPDATE landings SET confirmed = 1, branch = ?, former_tip = ?, landed_commit = ?, time = ? "
             "WHERE id = ? AND NOT confirmed",
             {landing.branch, landing.former_tip, landing.commit, now, landing.id}) == 0) {
    return false;
  }
  // Its other tries on this branch can no longer happen, or were this same commit, and the forge merges a PR only once.
  // A push to a base that the PR had before or after may have arrived as well.
  db.run(
      "DELETE FROM landings WHERE NOT confirmed AND id IN (SELECT other.id FROM landings AS other "
      "JOIN landings AS done USING (repo, pull) WHERE done.id = ? "
      "AND (other.branch = done.branch OR 'push' NOT IN (other.method, done.method)))",
      {landing.id});
  return true;
}

void forget_landing(Db& db, std::int64_t id) { db.run("DELETE FROM landings WHERE id = ? AND NOT confirmed", {id}); }

std::vector<Landing> landings_in_doubt(Db& db, RepoId repo, std::string_view branch) {
  return db.all<Landing>(LANDING_COLUMNS "WHERE NOT confirmed AND repo = ? AND branch = ? ORDER BY id", {repo, branch});
}

Strings branches_in_doubt(Db& db, RepoId repo) {
  return db.all<std::string>(
      "SELECT branch FROM landings WHERE NOT confirmed AND repo = ?1 "
      "UNION SELECT branch FROM reverts WHERE NOT confirmed AND repo = ?1 AND proposal = 0",
      {repo});
}

std::vector<Landing> landings_in_doubt_of(Db& db, RepoId repo, int pull) {
  return db.all<Landing>(LANDING_COLUMNS "WHERE NOT confirmed AND repo = ? AND pull = ? ORDER BY id DESC",
                         {repo, pull});
}

bool mark_reverted(Db& db, std::int64_t id, const Sha& revert_commit, Instant now) {
  return db.run("UPDATE landings SET revert_commit = ?, reverted_at = ? WHERE id = ? AND revert_commit = ''",
                {revert_commit, now, id}) > 0;
}

void rename_branch_of_landings(Db& db, RepoId repo, std::string_view former, std::string_view present) {
  db.run(
      "UPDATE landings SET branch = ?3, base = iif(base = ?2, ?3, base) WHERE confirmed AND repo = ?1 AND branch = ?2",
      {repo, former, present});
}

std::optional<Landing> latest_landing(Db& db, RepoId repo, int pull) {
  return db.first<Landing>(LANDING_COLUMNS "WHERE confirmed AND repo = ? AND pull = ? ORDER BY id DESC", {repo, pull});
}

std::optional<Landing> landing_of_commit(Db& db, RepoId repo, const Sha& commit) {
  return db.first<Landing>(LANDING_COLUMNS "WHERE confirmed AND repo = ? AND landed_commit = ?", {repo, commit});
}

std::optional<Landing> landing_with_id(Db& db, std::int64_t id) {
  return db.first<Landing>(LANDING_COLUMNS "WHERE confirmed AND id = ?", {id});
}

std::vector<Landing> landings_stacked_on(Db& db, RepoId repo, int pull, std::string_view branch) {
  return db.all<Landing>(LANDING_COLUMNS
                         "WHERE confirmed AND repo = ? AND stacked_on = ? AND branch = ? AND revert_commit = ''",
                         {repo, pull, branch});
}

bool has_landing_on(Db& db, RepoId repo, std::string_view branch) {
  return db.any("SELECT 1 FROM landings WHERE confirmed AND repo = ? AND branch = ? AND branch = base", {repo, branch});
}

bool has_landed_before(Db& db, RepoId repo, std::string_view author) {
  return db.any("SELECT 1 FROM landings WHERE confirmed AND repo = ? AND author = ?", {repo, author});
}

std::optional<Instant> last_reverted_at(Db& db, RepoId repo, int pull) {
  return db.first<Instant>(
      "SELECT reverted_at FROM landings WHERE repo = ? AND pull = ? AND revert_commit != '' "
      "ORDER BY reverted_at DESC",
      {repo, pull});
}

}  // namespace mergebot::store
