#include "store/trunk_breakages.hpp"

#include <algorithm>
#include <map>

#include "core/diagnosis/shards.hpp"
#include "store/trunk.hpp"

namespace mergebot::store {
namespace {

using Position = std::optional<std::int64_t>;

Position newest_red(Db& db, std::int64_t job) {
  return db.first(
      "SELECT position FROM trunk_results INDEXED BY trunk_results_red "
      "WHERE job = ? AND decisive AND outcome != 'success' ORDER BY position DESC",
      {job}, &Row::integer);
}

Position red_after(Db& db, std::int64_t job, std::int64_t position) {
  return db.first(
      "SELECT position FROM trunk_results INDEXED BY trunk_results_red "
      "WHERE job = ? AND position > ? AND decisive AND outcome != 'success' ORDER BY position",
      {job, position}, &Row::integer);
}

Position green_before(Db& db, std::int64_t job, std::int64_t position) {
  return db.first(
      "SELECT position FROM trunk_results INDEXED BY trunk_results_green "
      "WHERE job = ? AND position < ? AND decisive AND outcome = 'success' ORDER BY position DESC",
      {job, position}, &Row::integer);
}

Position green_after(Db& db, std::int64_t job, std::int64_t position) {
  return db.first(
      "SELECT position FROM trunk_results INDEXED BY trunk_results_green "
      "WHERE job = ? AND position > ? AND decisive AND outcome = 'success' ORDER BY position",
      {job, position}, &Row::integer);
}

/// Where the job's workflow first passed after the job's last appearance.
Position gone_at(Db& db, RepoId repo, std::int64_t job, const std::string& workflow_path) {
  return db.first(
      "SELECT position FROM trunk_green_workflows WHERE repo = ? AND path = ? AND position > ("
      "SELECT position FROM trunk_results WHERE job = ? AND outcome != 'pending' ORDER BY position DESC LIMIT 1) "
      "ORDER BY position",
      {repo, workflow_path, job}, &Row::integer);
}

std::optional<Breakage> breakage_of(Db& db, RepoId repo, std::int64_t job) {
  const auto newest = newest_red(db, job);
  if (!newest) return std::nullopt;
  const auto good = green_before(db, job, *newest);
  const auto first = red_after(db, job, good.value_or(-1)).value();
  Breakage breakage{.first = decisive_result(db, repo, first, job).value(),
                    .newest = decisive_result(db, repo, *newest, job).value(),
                    .first_bad = trunk_commit_at(db, repo, first).value()};
  if (good) breakage.last_good = trunk_commit_at(db, repo, *good);
  auto fixed = green_after(db, job, *newest);
  if (!fixed) fixed = gone_at(db, repo, job, breakage.newest.check.workflow_path);
  if (fixed) breakage.fixed_by = trunk_commit_at(db, repo, *fixed);
  return breakage;
}

/// Tests move between shards, so a failure can be older than its own shard's history shows.
bool other_shard_was_red(Db& db, RepoId repo, const Breakage& breakage, const std::vector<std::int64_t>& shards) {
  return shards.size() > 1 && std::ranges::any_of(shards, [&](std::int64_t shard) {
           const auto result = decisive_result(db, repo, breakage.last_good->position, shard);
           return result && is_red(result->check.outcome);
         });
}

}  // namespace

std::vector<Breakage> breakages(Db& db, RepoId repo) {
  const auto jobs = trunk_jobs(db, repo);
  std::map<std::string, std::vector<std::int64_t>> shards;
  for (const auto& job : jobs) shards[without_shard(job.name)].push_back(job.id);
  std::vector<Breakage> found;
  for (const auto& job : jobs) {
    auto breakage = breakage_of(db, repo, job.id);
    if (!breakage) continue;
    if (breakage->last_good && other_shard_was_red(db, repo, *breakage, shards[without_shard(job.name)])) {
      breakage->last_good.reset();
    }
    found.push_back(std::move(*breakage));
  }
  return found;
}

bool bears_on_breakage(Db& db, RepoId repo, const std::string& job, std::int64_t position) {
  const auto id = db.first("SELECT id FROM trunk_jobs WHERE repo = ? AND name = ?", {repo, job}, &Row::integer);
  const auto red = id ? newest_red(db, *id) : std::nullopt;
  return red && position <= green_after(db, *id, *red).value_or(position);
}

Strings jobs_with_signatures(Db& db, RepoId repo, Instant since) {
  return db.all(
      "SELECT name FROM trunk_jobs j WHERE repo = ? AND EXISTS (SELECT 1 FROM trunk_results "
      "INDEXED BY trunk_results_with_signatures WHERE job = j.id AND finished_at >= ? AND signatures != '[]')",
      {repo, since}, &Row::text);
}

std::vector<TrunkJob> trunk_jobs(Db& db, RepoId repo) {
  return db.all("SELECT id, name FROM trunk_jobs WHERE repo = ? ORDER BY name", {repo}, [](Row& row) {
    return TrunkJob{row.integer(), row.text()};
  });
}

void each_brief_result(Db& db, RepoId repo, std::int64_t from_position, const std::function<void(BriefResult)>& visit) {
  db.each(
      "SELECT position, job, latest, outcome, url, iif(log_read, line, '') FROM trunk_results "
      "WHERE repo = ? AND position >= ?",
      {repo, from_position}, [&](Row& row) {
        visit({row.integer(), row.integer(), row.flag(), outcome_named(row.text()).value_or(Outcome::pending),
               row.text(), row.text()});
        return true;
      });
}

}  // namespace mergebot::store
