#include "store/trunk_breakages.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "core/diagnosis/shards.hpp"
#include "core/trunk/failure_spans.hpp"
#include "store/trunk.hpp"

namespace mergebot::store {
namespace {

constexpr int most_red_results_read = 200;
constexpr std::int64_t most_suspects_read = 200;

using Position = std::optional<std::int64_t>;

Position newest_red(Db& db, std::int64_t job) {
  return db.first<std::int64_t>(
      "SELECT position FROM trunk_results INDEXED BY trunk_results_red "
      "WHERE job = ? AND decisive AND outcome != 'success' ORDER BY position DESC",
      {job});
}

Position red_after(Db& db, std::int64_t job, std::int64_t position) {
  return db.first<std::int64_t>(
      "SELECT position FROM trunk_results INDEXED BY trunk_results_red "
      "WHERE job = ? AND position > ? AND decisive AND outcome != 'success' ORDER BY position",
      {job, position});
}

Position green_before(Db& db, std::int64_t job, std::int64_t position) {
  return db.first<std::int64_t>(
      "SELECT position FROM trunk_results INDEXED BY trunk_results_green "
      "WHERE job = ? AND position < ? AND decisive AND outcome = 'success' ORDER BY position DESC",
      {job, position});
}

Position green_after(Db& db, std::int64_t job, std::int64_t position) {
  return db.first<std::int64_t>(
      "SELECT position FROM trunk_results INDEXED BY trunk_results_green "
      "WHERE job = ? AND position > ? AND decisive AND outcome = 'success' ORDER BY position",
      {job, position});
}

/// Where the job's workflow first passed after the job's last appearance.
Position gone_at(Db& db, RepoId repo, std::int64_t job, const std::string& workflow_path) {
  return db.first<std::int64_t>(
      "SELECT position FROM trunk_green_workflows WHERE repo = ? AND path = ? AND position > ("
      "SELECT position FROM trunk_results WHERE job = ? AND outcome != 'pending' ORDER BY position DESC LIMIT 1) "
      "ORDER BY position",
      {repo, workflow_path, job});
}

std::vector<Breakage> breakages_of(Db& db, RepoId repo, std::int64_t job) {
  const auto newest = newest_red(db, job);
  if (!newest) return {};
  const auto good = green_before(db, job, *newest);
  const auto first = red_after(db, job, good.value_or(-1)).value();
  auto red = decisive_results(db, job, first + 1, *newest, most_red_results_read);
  red.insert(red.begin(), decisive_result(db, repo, first, job).value());
  auto fixed = green_after(db, job, *newest);
  if (!fixed) fixed = gone_at(db, repo, job, red.back().check.workflow_path);

  const auto commit_at = [&](Position position) {
    return position ? trunk_commit_at(db, repo, *position) : std::nullopt;
  };
  return mapped(failure_spans(red), [&](const FailureSpan& span) {
    return Breakage{.first = red[span.first],
                    .newest = red[span.newest],
                    .first_bad = commit_at(red[span.first].position).value(),
                    .last_good = commit_at(span.last_without ? red[*span.last_without].position : good),
                    .fixed_by = commit_at(span.fixed ? red[*span.fixed].position : fixed),
                    .failures = span.failures};
  });
}

/// Tests move between shards, so a failure can be older than its own shard's history shows.
bool may_be_from_another_shard(Db& db, RepoId repo, const Breakage& breakage, const std::vector<TrunkJob>& shards) {
  return std::ranges::any_of(shards, [&](const TrunkJob& shard) {
    if (shard.name == breakage.job()) return false;
    const auto result = decisive_result(db, repo, breakage.last_good->position, shard.id);
    const auto lacks = [&](const std::string& failure) { return ran_tests_without(*result, failure); };
    return result && is_red(result->check.outcome) &&
           (breakage.failures.empty() || !std::ranges::all_of(breakage.failures, lacks));
  });
}

}  // namespace

std::vector<Breakage> breakages(Db& db, RepoId repo) {
  std::map<std::string, std::vector<TrunkJob>> families;
  for (const auto& job : trunk_jobs(db, repo)) families[without_shard(job.name)].push_back(job);
  std::vector<Breakage> all;
  for (const auto& [family, shards] : families) {
    std::vector<Breakage> found;
    for (const auto& shard : shards) std::ranges::move(breakages_of(db, repo, shard.id), std::back_inserter(found));
    join_across_shards(found);
    for (auto& breakage : found) {
      if (breakage.last_good && may_be_from_another_shard(db, repo, breakage, shards)) breakage.last_good.reset();
      const auto last = breakage.first_bad.position;
      breakage.suspect_commits =
          trunk_commits_between(db, repo, last - std::min(breakage.suspects(), most_suspects_read) + 1, last);
      all.push_back(std::move(breakage));
    }
  }
  std::ranges::stable_sort(all, {}, &Breakage::job);
  return all;
}

bool bears_on_breakage(Db& db, RepoId repo, const std::string& job, std::int64_t position) {
  const auto id = db.first<std::int64_t>("SELECT id FROM trunk_jobs WHERE repo = ? AND name = ?", {repo, job});
  const auto red = id ? newest_red(db, *id) : std::nullopt;
  return red && position <= green_after(db, *id, *red).value_or(position);
}

Strings jobs_with_signatures(Db& db, RepoId repo, Instant since) {
  return db.all<std::string>(
      "SELECT name FROM trunk_jobs j WHERE repo = ? AND EXISTS (SELECT 1 FROM trunk_results "
      "INDEXED BY trunk_results_with_signatures WHERE job = j.id AND finished_at >= ? AND signatures != '[]')",
      {repo, since});
}

std::vector<TrunkJob> trunk_jobs(Db& db, RepoId repo) {
  return db.all<TrunkJob>("SELECT id, name FROM trunk_jobs WHERE repo = ? ORDER BY name", {repo});
}

void each_brief_result(Db& db, RepoId repo, std::int64_t from_position, const std::function<void(BriefResult)>& visit) {
  db.each(
      "SELECT position, job, latest, outcome, url, iif(log_read, line, '') FROM trunk_results "
      "WHERE repo = ? AND position >= ?",
      {repo, from_position}, [&](Row& row) {
        visit(read_as<BriefResult>(row));
        return true;
      });
}

}  // namespace mergebot::store
