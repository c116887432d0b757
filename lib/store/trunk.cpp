#include "store/trunk.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

namespace mergebot::store {
namespace {

std::string select_trunk_commits(std::string_view rest) {
  return "SELECT sha, position, title, seen_at, pull, asked_for_pull, is_revert, required, unfinished "
         "FROM trunk_commits " +
         std::string(rest);
}

TrunkCommit read_trunk_commit(Row& row) {
  return {row.text(),   row.integer(), row.text(), row.time(),
          row.number(), row.flag(),    row.flag(), outcome_named(row.text()).value_or(Outcome::pending),
          row.flag()};
}

/// `rest` may speak of the result `r`, its job `j` and its commit `c`.
std::string select_trunk_results(std::string_view rest) {
  return "SELECT c.sha, r.position, j.name, r.kind, r.outcome, r.app, r.workflow_path, r.id, r.run, r.url, "
         "r.finished_at, r.latest, r.log_read, r.line, r.signatures, r.incomplete FROM trunk_results r "
         "CROSS JOIN trunk_jobs j ON j.id = r.job "
         "CROSS JOIN trunk_commits c ON c.repo = r.repo AND c.position = r.position " +
         std::string(rest);
}

TrunkResult read_trunk_result(Row& row) {
  TrunkResult result{.commit = row.text(),
                     .position = row.integer(),
                     .check = {.name = row.text(),
                               .kind = static_cast<CheckKind>(row.number()),
                               .outcome = outcome_named(row.text()).value_or(Outcome::pending),
                               .app = row.text(),
                               .workflow_path = row.text(),
                               .id = row.integer(),
                               .run_id = row.integer(),
                               .url = row.text(),
                               .finished_at = row.time()},
                     .latest = row.flag()};
  if (row.flag()) {
    result.failures = JobFailures{.line = row.text(), .signatures = row.strings(), .incomplete = row.flag()};
  }
  return result;
}

}  // namespace

std::vector<TrunkCommit> trunk_commits(Db& db, RepoId repo, int limit) {
  return db.all(select_trunk_commits("WHERE repo = ? ORDER BY position DESC LIMIT ?"), {repo, limit},
                read_trunk_commit);
}

std::optional<TrunkCommit> trunk_commit(Db& db, RepoId repo, const Sha& sha) {
  return db.first(select_trunk_commits("WHERE repo = ? AND sha = ?"), {repo, sha}, read_trunk_commit);
}

JobHistory job_history(Db& db, RepoId repo, const std::function<bool(const std::string&)>& wanted, Instant since) {
  JobHistory history;
  const auto read_job = [](Row& row) { return std::pair<std::int64_t, std::string>{row.integer(), row.text()}; };
  for (const auto& [job, name] : db.all("SELECT id, name FROM trunk_jobs WHERE repo = ?", {repo}, read_job)) {
    if (!wanted(name)) continue;
    std::ranges::move(db.all(select_trunk_results("WHERE r.job = ? AND (r.finished_at >= ? OR r.outcome = 'pending')"),
                             {job, since}, read_trunk_result),
                      std::back_inserter(history));
  }
  std::ranges::sort(history, {},
                    [](const TrunkResult& each) { return std::tie(each.position, each.latest, each.check.id); });
  return history;
}

}  // namespace mergebot::store
