#include "store/trunk_actions.hpp"

namespace mergebot::store {
namespace {

std::string_view measure_name(Measure measure) { return measure == Measure::revert ? "revert" : "suggestion"; }

}  // namespace

void set_trunk_tip(Db& db, RepoId repo, const Sha& tip) {
  db.run(
      "INSERT INTO trunk_tips (repo, sha) VALUES (?, ?) "
      "ON CONFLICT DO UPDATE SET sha = excluded.sha WHERE sha != excluded.sha",
      {repo, tip});
}

std::optional<Sha> trunk_tip(Db& db, RepoId repo) {
  return db.first<std::string>("SELECT sha FROM trunk_tips WHERE repo = ?", {repo});
}

StableBranch stable_branch(Db& db, RepoId repo) {
  return db.first<StableBranch>("SELECT name, sha, refusal FROM stable_branches WHERE repo = ?", {repo})
      .value_or(StableBranch{});
}

void save_stable_branch(Db& db, RepoId repo, const StableBranch& branch) {
  db.run("INSERT OR REPLACE INTO stable_branches (repo, name, sha, refusal) VALUES (?, ?, ?, ?)",
         {repo, branch.name, branch.commit, branch.refusal});
}

TrunkIssue trunk_issue(Db& db, RepoId repo) {
  return db.first<TrunkIssue>("SELECT marker, number, body, jobs, refusal FROM trunk_issues WHERE repo = ?", {repo})
      .value_or(TrunkIssue{});
}

void save_trunk_issue(Db& db, RepoId repo, const TrunkIssue& issue) {
  db.run("INSERT OR REPLACE INTO trunk_issues (repo, marker, number, body, jobs, refusal) VALUES (?, ?, ?, ?, ?, ?)",
         {repo, issue.marker, issue.number, issue.body, encode(issue.jobs), issue.refusal});
}

bool has_taken(Db& db, RepoId repo, const Sha& culprit, Measure measure) {
  return db.any("SELECT 1 FROM trunk_measures WHERE repo = ? AND sha = ? AND measure = ?",
                {repo, culprit, measure_name(measure)});
}

bool take(Db& db, RepoId repo, const Sha& culprit, Measure measure, Instant now) {
  return db.run("INSERT OR IGNORE INTO trunk_measures (repo, sha, measure, taken_at) VALUES (?, ?, ?, ?)",
                {repo, culprit, measure_name(measure), now}) > 0;
}

std::optional<OwnRerun> own_rerun(Db& db, RepoId repo, std::int64_t run) {
  return db.first<OwnRerun>("SELECT run, attempt, last_check, granted FROM trunk_reruns WHERE repo = ? AND run = ?",
                            {repo, run});
}

void save_own_rerun(Db& db, RepoId repo, const OwnRerun& rerun, Instant now) {
  db.run(
      "INSERT OR REPLACE INTO trunk_reruns (repo, run, attempt, last_check, granted, wanted_at) "
      "VALUES (?, ?, ?, ?, ?, ?)",
      {repo, rerun.run, rerun.attempt, rerun.last_check, rerun.granted, now});
}

void forget_own_rerun(Db& db, RepoId repo, std::int64_t run) {
  db.run("DELETE FROM trunk_reruns WHERE repo = ? AND run = ?", {repo, run});
}

bool note_trunk_is_red(Db& db, RepoId repo, bool red) {
  return db.run(red ? "INSERT OR IGNORE INTO red_trunks (repo) VALUES (?)" : "DELETE FROM red_trunks WHERE repo = ?",
                {repo}) > 0;
}

}  // namespace mergebot::store
