#include "store/heads.hpp"

#include <algorithm>

#include "store/ci.hpp"

namespace mergebot::store {

HeadArrival arrival_of(Db& db, RepoId repo, const Pull& pull) {
  auto arrival = db.first("SELECT arrived_at, own_rebase FROM head_arrivals WHERE repo = ? AND pull = ? AND head = ?",
                          {repo, pull.number, pull.head},
                          [](Row& row) { return HeadArrival{.time = row.time(), .rebased_by_bot = row.flag()}; })
                     .value_or(HeadArrival{});
  arrival.followed_another = arrival.rebased_by_bot || arrival.time > pull.created_at ||
                             db.any("SELECT 1 FROM former_heads WHERE repo = ? AND pull = ?", {repo, pull.number});
  arrival.opened_the_pull = arrival.time && !arrival.followed_another;
  return arrival;
}

std::optional<Sha> head_before(Db& db, RepoId repo, const Pull& pull) {
  const auto heads =
      db.all<std::string>("SELECT head FROM former_heads WHERE repo = ? AND pull = ? AND head != ? ORDER BY rowid DESC",
                          {repo, pull.number, pull.head});
  // A head that was soon replaced may have got only the quickest checks.
  auto found = std::ranges::find_if(heads, [&](const Sha& head) {
    return db.any("SELECT 1 FROM workflow_runs WHERE repo = ? AND head = ?", {repo, head});
  });
  if (found == heads.end())
    found = std::ranges::find_if(heads, [&](const Sha& head) { return has_ci(db, repo, head); });
  return found == heads.end() ? std::nullopt : std::optional(*found);
}

std::vector<int> other_pulls_at(Db& db, RepoId repo, const Pull& pull, int most) {
  return db.all<int>(
      "SELECT number FROM pulls INDEXED BY pulls_by_head WHERE repo = ? AND head = ? AND number != ? "
      "ORDER BY number DESC LIMIT ?",
      {repo, pull.head, pull.number, most});
}

}  // namespace mergebot::store
