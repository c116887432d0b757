#include "store/proposals.hpp"

namespace mergebot::store {
namespace {

#define PROPOSAL_COLUMNS \
  "SELECT id, purpose, landed_commit, base, head_branch, head, title, body, note, number FROM proposals "

}  // namespace

std::int64_t add_proposal(Db& db, RepoId repo, const Proposal& proposal) {
  return db.insert(
      "INSERT INTO proposals (repo, purpose, landed_commit, base, head_branch, head, title, body, note, number) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      {repo, proposal.purpose, proposal.landed_commit, proposal.base, proposal.head_branch, proposal.head,
       proposal.title, proposal.body, proposal.note, proposal.number});
}

void number_proposal(Db& db, std::int64_t id, int number) {
  db.run("UPDATE proposals SET number = ? WHERE id = ?", {number, id});
}

void forget_proposal(Db& db, RepoId repo, std::int64_t id) {
  db.run("DELETE FROM reverts WHERE NOT confirmed AND repo = ? AND proposal = ?", {repo, id});
  db.run("DELETE FROM proposals WHERE id = ?", {id});
}

std::optional<Proposal> latest_proposal(Db& db, RepoId repo, std::string_view purpose, const Sha& landed_commit,
                                        std::string_view base) {
  return db.first<Proposal>(PROPOSAL_COLUMNS
                            "WHERE repo = ? AND landed_commit = ? AND purpose = ? AND base = ? ORDER BY id DESC",
                            {repo, landed_commit, purpose, base});
}

std::optional<Proposal> proposal_numbered(Db& db, RepoId repo, int number) {
  return db.first<Proposal>(PROPOSAL_COLUMNS "WHERE repo = ? AND number = ?", {repo, number});
}

}  // namespace mergebot::store
