#include "store/diagnosis.hpp"

namespace mergebot::store {

std::optional<MergeBaseLook> merge_base_look(Db& db, RepoId repo, const Sha& commit) {
  return db.first<MergeBaseLook>("SELECT looked_at, finished FROM merge_base_looks WHERE repo = ? AND sha = ?",
                                 {repo, commit});
}

void save_merge_base_look(Db& db, RepoId repo, const Sha& commit, const MergeBaseLook& look) {
  db.run("REPLACE INTO merge_base_looks (repo, sha, looked_at, finished) VALUES (?, ?, ?, ?)",
         {repo, commit, look.time, look.finished});
}

bool is_head_of_a_pull(Db& db, RepoId repo, const Sha& commit) {
  return db.any("SELECT 1 FROM pulls INDEXED BY pulls_by_head WHERE repo = ? AND head = ?", {repo, commit});
}

std::vector<EarlierLanding> earlier_landings(Db& db, RepoId repo, int pull, const Sha& head) {
  return db.all<EarlierLanding>(
      "SELECT landed_commit, revert_commit, reverted_at FROM landings WHERE repo = ? AND pull = ? AND confirmed UNION "
      "SELECT landed_commit, revert_commit, reverted_at FROM landings WHERE repo = ? AND head = ? AND confirmed",
      {repo, pull, repo, head});
}

std::vector<EarlierLanding> landings_reverted_since(Db& db, RepoId repo, Instant since) {
  return db.all<EarlierLanding>(
      "SELECT landed_commit, revert_commit, reverted_at FROM landings "
      "WHERE repo = ? AND revert_commit != '' AND reverted_at >= ?",
      {repo, since});
}

std::vector<UnstableMark> unstable_issues(Db& db, RepoId repo) {
  return db.all<UnstableMark>("SELECT job, number FROM unstable_issues WHERE repo = ? ORDER BY number", {repo});
}

bool set_unstable_issue(Db& db, RepoId repo, int issue, const std::optional<std::string>& job) {
  if (!job) return db.run("DELETE FROM unstable_issues WHERE repo = ? AND number = ?", {repo, issue}) > 0;
  return db.run(
             "INSERT INTO unstable_issues (repo, number, job) VALUES (?, ?, ?) "
             "ON CONFLICT DO UPDATE SET job = excluded.job WHERE job != excluded.job",
             {repo, issue, *job}) > 0;
}

std::optional<Instant> next_issue_listing(Db& db, RepoId repo) {
  return db.first<Instant>("SELECT next_at FROM issue_listings WHERE repo = ?", {repo});
}

void set_next_issue_listing(Db& db, RepoId repo, Instant time) {
  db.run("REPLACE INTO issue_listings (repo, next_at) VALUES (?, ?)", {repo, time});
}

int count_open_pulls(Db& db, RepoId repo) {
  return db.first<int>("SELECT count(*) FROM pulls WHERE repo = ? AND open", {repo}).value();
}

std::vector<Rerun> reruns(Db& db, RepoId repo, const Sha& head) {
  return db.all(
      "SELECT run, attempt, lost_jobs, state, time FROM reruns WHERE repo = ? AND head = ?", {repo, head},
      [](Row& row) {
        return Rerun{row.integer(), row.number(), row.strings(), static_cast<Rerun::State>(row.number()), row.time()};
      });
}

bool wants_reruns(Db& db, RepoId repo, const Sha& head) {
  return db.any("SELECT 1 FROM reruns WHERE repo = ? AND head = ? AND state = ?",
                {repo, head, static_cast<int>(Rerun::State::wanted)});
}

void add_rerun(Db& db, RepoId repo, const Sha& head, const Rerun& rerun) {
  const bool known = db.any("SELECT 1 FROM reruns WHERE repo = ? AND head = ? AND run = ? AND attempt = ?",
                            {repo, head, rerun.run, rerun.attempt});
  if (!known) save_rerun(db, repo, head, rerun);
}

void save_rerun(Db& db, RepoId repo, const Sha& head, const Rerun& rerun) {
  db.run("REPLACE INTO reruns (repo, head, run, attempt, lost_jobs, state, time) VALUES (?, ?, ?, ?, ?, ?, ?)",
         {repo, head, rerun.run, rerun.attempt, encode(rerun.lost_jobs), static_cast<int>(rerun.state), rerun.time});
}

void forget_diagnosis_before(Db& db, RepoId repo, Instant time) {
  db.run("DELETE FROM merge_base_looks WHERE repo = ? AND looked_at < ?", {repo, time});
  db.run("DELETE FROM reruns WHERE repo = ? AND time < ?", {repo, time});
}

}  // namespace mergebot::store
