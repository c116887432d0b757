#include "store/trunk.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <map>
#include <tuple>
#include <utility>

namespace mergebot::store {
namespace {

std::string select_trunk_commits(std::string_view rest) {
  return "SELECT sha, position, title, seen_at, pull, asked_for_pull, is_revert, required, unfinished "
         "FROM trunk_commits " +
         std::string(rest);
}

/// `rest` may speak of the result `r`, its job `j` and its commit `c`.
std::string select_trunk_results(std::string_view rest) {
  return "SELECT c.sha, r.position, j.name, r.kind, r.outcome, r.app, r.workflow_path, r.id, r.run, r.url, "
         "r.finished_at, r.latest, r.decisive, r.log_read, r.line, r.signatures, r.incomplete, r.runner_lost, "
         "r.tests, r.errors, r.only_tests FROM trunk_results r "
         "CROSS JOIN trunk_jobs j ON j.id = r.job "
         "CROSS JOIN trunk_commits c ON c.repo = r.repo AND c.position = r.position " +
         std::string(rest);
}

TrunkResult read_trunk_result(Row& row) {
  TrunkResult result{.commit = row.text(),
                     .position = row.integer(),
                     .check = {.name = row.text(),
                               .kind = static_cast<CheckKind>(row.number()),
                               .outcome = read_as<Outcome>(row),
                               .app = row.text(),
                               .workflow_path = row.text(),
                               .id = row.integer(),
                               .run_id = row.integer(),
                               .url = row.text(),
                               .finished_at = row.time()},
                     .latest = row.flag()};
  result.decisive = row.flag();
  if (row.flag()) {
    result.failures = JobFailures{.line = row.text(),
                                  .signatures = row.strings(),
                                  .incomplete = row.flag(),
                                  .runner_lost = row.flag(),
                                  .tests = row.strings(),
                                  .errors = row.strings(),
                                  .only_tests = row.flag()};
  }
  return result;
}

void sort_attempts(JobHistory& history) {
  std::ranges::sort(history, {},
                    [](const TrunkResult& each) { return std::tie(each.position, each.latest, each.check.id); });
}

std::int64_t trunk_job_id(Db& db, RepoId repo, const std::string& name) {
  const auto id = db.first<std::int64_t>("SELECT id FROM trunk_jobs WHERE repo = ? AND name = ?", {repo, name});
  return id ? *id : db.insert("INSERT INTO trunk_jobs (repo, name) VALUES (?, ?)", {repo, name});
}

void drop_trunk_result(Db& db, RepoId repo, std::int64_t position, const Check& check) {
  db.run("DELETE FROM trunk_results WHERE repo = ? AND position = ? AND job = ? AND id = ?",
         {repo, position, trunk_job_id(db, repo, check.name), check.id});
}

void put_trunk_result(Db& db, RepoId repo, std::int64_t position, const TrunkResult& result) {
  const auto& check = result.check;
  db.run(
      "INSERT INTO trunk_results (repo, position, job, id, latest, decisive, kind, outcome, app, workflow_path, run, "
      "url, finished_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE "
      "SET latest = excluded.latest, decisive = excluded.decisive, outcome = excluded.outcome, run = excluded.run, "
      "url = excluded.url, finished_at = excluded.finished_at, "
      "log_read = log_read AND finished_at = excluded.finished_at",
      {repo, position, trunk_job_id(db, repo, check.name), check.id, result.latest, result.decisive,
       static_cast<int>(check.kind), name_of(check.outcome), check.app, check.workflow_path, check.run_id, check.url,
       check.finished_at});
}

auto changeable_part(const TrunkResult& result) {
  return std::tie(result.latest, result.decisive, result.check.outcome, result.check.url, result.check.finished_at);
}

}  // namespace

std::vector<TrunkCommit> trunk_commits(Db& db, RepoId repo, int limit) {
  return db.all<TrunkCommit>(select_trunk_commits("WHERE repo = ? ORDER BY position DESC LIMIT ?"), {repo, limit});
}

std::optional<TrunkCommit> trunk_commit(Db& db, RepoId repo, const Sha& sha) {
  return db.first<TrunkCommit>(select_trunk_commits("WHERE repo = ? AND sha = ?"), {repo, sha});
}

JobHistory job_history(Db& db, RepoId repo, const std::function<bool(const std::string&)>& wanted, Instant since) {
  JobHistory history;
  for (const auto& [job, name] :
       db.all<std::pair<std::int64_t, std::string>>("SELECT id, name FROM trunk_jobs WHERE repo = ?", {repo})) {
    if (!wanted(name)) continue;
    std::ranges::move(db.all(select_trunk_results("WHERE r.job = ? AND (r.finished_at >= ? OR r.outcome = 'pending')"),
                             {job, since}, read_trunk_result),
                      std::back_inserter(history));
  }
  sort_attempts(history);
  return history;
}

std::optional<TrunkCommit> trunk_commit_at(Db& db, RepoId repo, std::int64_t position) {
  return db.first<TrunkCommit>(select_trunk_commits("WHERE repo = ? AND position = ?"), {repo, position});
}

std::optional<TrunkCommit> newest_green_commit(Db& db, RepoId repo, int within) {
  for (auto& commit : trunk_commits(db, repo, within)) {
    if (commit.required == Outcome::success) return std::move(commit);
  }
  return std::nullopt;
}

std::vector<TrunkResult> trunk_results(Db& db, RepoId repo, std::int64_t position) {
  auto results =
      db.all(select_trunk_results("WHERE r.repo = ? AND r.position = ?"), {repo, position}, read_trunk_result);
  sort_attempts(results);
  return results;
}

std::optional<TrunkResult> decisive_result(Db& db, RepoId repo, std::int64_t position, std::int64_t job) {
  return db.first(select_trunk_results("WHERE r.repo = ? AND r.position = ? AND r.job = ? AND r.decisive"),
                  {repo, position, job}, read_trunk_result);
}

JobHistory decisive_results(Db& db, std::int64_t job, std::int64_t first, std::int64_t last, int most) {
  auto results =
      db.all(select_trunk_results(
                 "WHERE r.job = ? AND r.position BETWEEN ? AND ? AND r.decisive ORDER BY r.position DESC LIMIT ?"),
             {job, first, last, most}, read_trunk_result);
  std::ranges::reverse(results);
  return results;
}

std::vector<TrunkCommit> trunk_commits_between(Db& db, RepoId repo, std::int64_t first, std::int64_t last) {
  return db.all<TrunkCommit>(select_trunk_commits("WHERE repo = ? AND position BETWEEN ? AND ? ORDER BY position"),
                             {repo, first, last});
}

void add_trunk_commit(Db& db, RepoId repo, const TrunkCommit& commit) {
  db.run(
      "INSERT INTO trunk_commits (repo, position, sha, title, seen_at, pull, is_revert, news_at) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      {repo, commit.position, commit.sha, commit.title, commit.seen_at, commit.pull, commit.is_revert, commit.seen_at});
}

bool drop_trunk_commits_after(Db& db, RepoId repo, std::int64_t position) {
  return db.run("DELETE FROM trunk_commits WHERE repo = ? AND position > ?", {repo, position}) > 0;
}

void set_trunk_pull(Db& db, RepoId repo, const Sha& sha, int pull) {
  db.run("UPDATE trunk_commits SET pull = iif(pull = 0, ?, pull), asked_for_pull = 1 WHERE repo = ? AND sha = ?",
         {pull, repo, sha});
}

void set_trunk_standing(Db& db, RepoId repo, const Sha& sha, Outcome required, bool unfinished) {
  db.run("UPDATE trunk_commits SET required = ?, unfinished = ? WHERE repo = ? AND sha = ?",
         {name_of(required), unfinished, repo, sha});
}

std::vector<TrunkResult> replace_trunk_results(Db& db, RepoId repo, std::int64_t position,
                                               const std::vector<TrunkResult>& results, Instant now) {
  std::map<std::pair<std::string, std::int64_t>, TrunkResult> stored;
  for (const auto& result : trunk_results(db, repo, position)) {
    stored.emplace(std::pair(result.check.name, result.check.id), result);
  }
  std::vector<TrunkResult> changed;
  for (const auto& result : results) {
    const auto old = stored.extract({result.check.name, result.check.id});
    if (old && changeable_part(old.mapped()) == changeable_part(result)) continue;
    put_trunk_result(db, repo, position, result);
    changed.push_back(result);
    if (old) changed.push_back(old.mapped());
  }
  for (const auto& [key, result] : stored) {
    drop_trunk_result(db, repo, position, result.check);
    changed.push_back(result);
  }
  if (!changed.empty()) {
    db.run("UPDATE trunk_commits SET news_at = ? WHERE repo = ? AND position = ?", {now, repo, position});
  }
  return changed;
}

bool replace_green_workflows(Db& db, RepoId repo, std::int64_t position, const Strings& paths) {
  if (paths ==
      db.all<std::string>("SELECT path FROM trunk_green_workflows WHERE repo = ? AND position = ? ORDER BY path",
                          {repo, position})) {
    return false;
  }
  db.run("DELETE FROM trunk_green_workflows WHERE repo = ? AND position = ?", {repo, position});
  for (const auto& path : paths) {
    db.run("INSERT INTO trunk_green_workflows (repo, position, path) VALUES (?, ?, ?)", {repo, position, path});
  }
  return true;
}

void set_trunk_failures(Db& db, RepoId repo, const Sha& sha, const Check& check, const JobFailures& failures) {
  db.run(
      "UPDATE trunk_results SET log_read = 1, line = ?3, signatures = ?4, incomplete = ?5, runner_lost = ?6, "
      "tests = ?10, errors = ?11, only_tests = ?12 "
      "WHERE repo = ?1 AND position = (SELECT position FROM trunk_commits WHERE repo = ?1 AND sha = ?2) "
      "AND job = (SELECT id FROM trunk_jobs WHERE repo = ?1 AND name = ?7) AND id = ?8 AND finished_at = ?9",
      {repo, sha, failures.line, encode(failures.signatures), failures.incomplete, failures.runner_lost, check.name,
       check.id, check.finished_at, encode(failures.tests), encode(failures.errors), failures.only_tests});
}

void unread_trunk_log(Db& db, RepoId repo, std::int64_t position, const std::string& job) {
  db.run(
      "UPDATE trunk_results SET log_read = 0 WHERE repo = ?1 AND position = ?2 AND latest "
      "AND job = (SELECT id FROM trunk_jobs WHERE repo = ?1 AND name = ?3)",
      {repo, position, job});
}

TrunkReverts trunk_reverts(Db& db, RepoId repo) {
  const auto positions = [&](std::string_view sql) {
    const auto found = db.all<std::int64_t>(sql, {repo});
    return std::set(found.begin(), found.end());
  };
  return {positions("SELECT position FROM landings l JOIN trunk_commits c ON c.repo = l.repo AND sha = landed_commit "
                    "WHERE l.repo = ? AND revert_commit != ''"),
          positions("SELECT position FROM trunk_commits WHERE repo = ? AND is_revert")};
}

std::vector<Sha> take_commits_to_look_at(Db& db, RepoId repo, const LookQuery& query, Instant now) {
  auto commits = db.all<std::string>(
      "SELECT sha FROM (SELECT * FROM trunk_commits WHERE repo = ?1 ORDER BY position DESC LIMIT ?2) c "
      "WHERE news_at BETWEEN ?3 AND ?4 AND (unfinished OR (?5 AND required = 'pending') OR EXISTS ("
      "SELECT 1 FROM trunk_results WHERE repo = ?1 AND position = c.position AND decisive AND outcome != 'success')) "
      "AND (news_at >= ?7 OR EXISTS (SELECT 1 FROM trunk_results WHERE repo = ?1 AND position = c.position)) "
      "ORDER BY looked_at, position DESC LIMIT ?6",
      {repo, query.among_newest, query.news_since, query.quiet_since, query.any_required, query.most,
       query.unheard_since});
  for (const auto& sha : commits) {
    db.run("UPDATE trunk_commits SET looked_at = ? WHERE repo = ? AND sha = ?", {now, repo, sha});
  }
  return commits;
}

bool prune_trunk(Db& db, RepoId repo, Instant before, int keep_newest) {
  constexpr int commits_at_once = 20;
  // Only from the old end, so that what is left has no gap.
  const int dropped = db.run(
      "DELETE FROM trunk_commits WHERE repo = ?1 AND position IN (SELECT position FROM trunk_commits WHERE repo = ?1 "
      "AND position <= (SELECT max(position) FROM trunk_commits WHERE repo = ?1) - ?3 "
      "AND position < ifnull((SELECT min(position) FROM trunk_commits WHERE repo = ?1 AND news_at >= ?2), ?5) "
      "ORDER BY position LIMIT ?4)",
      {repo, before, keep_newest, commits_at_once, std::numeric_limits<std::int64_t>::max()});
  if (dropped > 0) return true;
  db.run("DELETE FROM trunk_jobs WHERE repo = ? AND NOT EXISTS (SELECT 1 FROM trunk_results WHERE job = trunk_jobs.id)",
         {repo});
  db.run(
      "DELETE FROM trunk_measures WHERE repo = ?1 AND taken_at < ?2 "
      "AND sha NOT IN (SELECT sha FROM trunk_commits WHERE repo = ?1)",
      {repo, before});
  db.run("DELETE FROM trunk_reruns WHERE repo = ? AND wanted_at < ?", {repo, before});
  return false;
}

}  // namespace mergebot::store
