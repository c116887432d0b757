#include "store/reverts.hpp"

namespace mergebot::store {
namespace {

#define REVERT_COLUMNS                                                                                         \
  "SELECT id, landing, request, asked_on, requester, reason, class, link, branch, former_tip, revert_commit, " \
  "proposal, time FROM reverts "

}  // namespace

std::int64_t add_revert(Db& db, RepoId repo, const Revert& revert) {
  const auto& order = revert.order;
  return db.insert(
      "INSERT INTO reverts (repo, landing, request, asked_on, requester, reason, class, link, branch, former_tip, "
      "revert_commit, proposal, time, confirmed) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
      {repo, revert.landing, revert.request, order.pull, order.requester, order.reason, order.classification,
       order.link, revert.branch, revert.former_tip, revert.commit, revert.proposal, revert.time});
}

void confirm_revert(Db& db, const Revert& revert) {
  db.run("UPDATE reverts SET confirmed = 1, revert_commit = ? WHERE id = ?", {revert.commit, revert.id});
  db.run("DELETE FROM reverts WHERE NOT confirmed AND landing = ?", {revert.landing});
}

void forget_revert(Db& db, std::int64_t id) { db.run("DELETE FROM reverts WHERE id = ? AND NOT confirmed", {id}); }

std::vector<Revert> reverts_in_doubt(Db& db, RepoId repo) { return proposed_reverts(db, repo, 0); }

bool has_revert_in_doubt(Db& db, std::int64_t landing) {
  return db.any("SELECT 1 FROM reverts WHERE landing = ? AND NOT confirmed AND proposal = 0", {landing});
}

std::vector<Revert> proposed_reverts(Db& db, RepoId repo, std::int64_t proposal) {
  return db.all<Revert>(REVERT_COLUMNS "WHERE NOT confirmed AND repo = ? AND proposal = ? ORDER BY id",
                        {repo, proposal});
}

std::optional<Revert> confirmed_revert(Db& db, std::int64_t landing) {
  return db.first<Revert>(REVERT_COLUMNS "WHERE confirmed AND landing = ?", {landing});
}

bool has_reverted_for(Db& db, RepoId repo, int pull, std::int64_t request) {
  return db.any(
      "SELECT 1 FROM reverts WHERE confirmed AND request = ? "
      "AND landing IN (SELECT id FROM landings WHERE repo = ? AND pull = ?)",
      {request, repo, pull});
}

}  // namespace mergebot::store
