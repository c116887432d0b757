#include "store/trials.hpp"

#include <array>
#include <string_view>

namespace mergebot::store {
namespace {

constexpr std::array<std::string_view, 3> purpose_names{"candidate", "control", "try"};

const std::string live_trials =
    "SELECT branch, commit_id, purpose, ci_branch, tested, pushed, started_at, result, rerun_checks, checked_on, "
    "failure, failed_checks, failed_at, excused, compared_with, refused_since FROM queue_candidates INDEXED BY "
    "queue_candidates_live "
    "WHERE NOT dropped AND repo = ? AND ";

queue::Result read_trial_result(Row& row) {
  const auto name = row.text();
  for (const auto result : {queue::Result::passed, queue::Result::failed}) {
    if (name == queue::name_of(result)) return result;
  }
  return queue::Result::running;
}

TryRun read_branch_and_trial(Row& row) {
  return {row.text(),
          {row.text(),
           enum_named<queue::Purpose>(purpose_names, row.text()).value(),
           {},
           row.text(),
           row.text(),
           row.flag(),
           row.time(),
           read_trial_result(row),
           read_as<std::vector<std::int64_t>>(row),
           row.text(),
           row.text(),
           row.strings(),
           row.time(),
           row.flag(),
           row.text(),
           row.time()}};
}

std::vector<queue::Step> steps_of(Db& db, RepoId repo, const Sha& commit) {
  return db.all<queue::Step>(
      "SELECT entry, serial, pull, parent, commit_id FROM queue_steps WHERE repo = ? AND candidate = ? ORDER BY "
      "position",
      {repo, commit});
}

}  // namespace

void add_trial(Db& db, RepoId repo, const std::string& branch, const queue::Trial& trial) {
  db.run(
      "INSERT INTO queue_candidates (repo, commit_id, branch, purpose, ci_branch, tested, pushed, started_at, result, "
      "failure, rerun_checks) VALUES (?, ?, ?, ?, ?, ?, 0, 0, '', '', '[]')",
      {repo, trial.commit, branch, purpose_names.at(static_cast<std::size_t>(trial.purpose)), trial.ci_branch,
       trial.tested});
  update_trial(db, repo, trial);
  int position = 0;
  for (const auto& step : trial.steps) {
    db.run("INSERT INTO queue_steps VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
           {repo, trial.commit, ++position, step.entry, step.serial, step.pull, step.parent, step.commit});
  }
}

void update_trial(Db& db, RepoId repo, const queue::Trial& trial) {
  db.run(
      "UPDATE queue_candidates SET pushed = ?, started_at = ?, result = ?, rerun_checks = ?, checked_on = ?, "
      "failure = ?, failed_checks = ?, failed_at = ?, excused = ?, compared_with = ?, refused_since = ? WHERE repo = ? "
      "AND commit_id = ?",
      {trial.pushed, trial.started_at, queue::name_of(trial.result), encode_numbers(trial.rerun_checks),
       trial.checked_on, trial.failure, encode(trial.failed_checks), trial.failed_at, trial.excused,
       trial.compared_with, trial.refused_since, repo, trial.commit});
}

bool has_trial(Db& db, RepoId repo, const Sha& commit) {
  return db.any("SELECT 1 FROM queue_candidates WHERE repo = ? AND commit_id = ?", {repo, commit});
}

std::vector<queue::Trial> trials_of(Db& db, RepoId repo, const std::string& branch) {
  auto trials = db.all(live_trials + "branch = ? AND purpose != 'try' ORDER BY started_at", {repo, branch},
                       [](Row& row) { return read_branch_and_trial(row).trial; });
  for (auto& trial : trials) trial.steps = steps_of(db, repo, trial.commit);
  return trials;
}

Strings queues_watching(Db& db, RepoId repo, const Sha& commit) {
  return db.all<std::string>(
      "SELECT branch FROM queue_candidates INDEXED BY queue_candidates_live WHERE NOT dropped AND repo = ?1 "
      "AND purpose != 'try' AND ?2 IN (tested, compared_with) "
      "UNION SELECT branch FROM queue_entries WHERE repo = ?1 AND red_commit = ?2 AND red_commit != ''",
      {repo, commit});
}

std::vector<TryRun> try_runs(Db& db, RepoId repo) {
  auto runs = db.all(live_trials + "purpose = 'try'", {repo}, read_branch_and_trial);
  for (auto& run : runs) run.trial.steps = steps_of(db, repo, run.trial.commit);
  return runs;
}

std::optional<int> pull_tried_as(Db& db, RepoId repo, const Sha& commit) {
  return db.first<int>(
      "SELECT entry FROM queue_candidates c JOIN queue_steps s ON s.repo = c.repo AND candidate = c.commit_id "
      "WHERE c.repo = ? AND c.commit_id = ? AND purpose = 'try' AND NOT dropped",
      {repo, commit});
}

void drop_trial(Db& db, RepoId repo, const Sha& commit, Instant now) {
  db.run("UPDATE queue_candidates SET dropped = 1, dropped_at = ? WHERE repo = ? AND commit_id = ?",
         {now, repo, commit});
}

void forget_trials_dropped_before(Db& db, RepoId repo, Instant time) {
  db.run("DELETE FROM queue_candidates WHERE repo = ? AND dropped AND dropped_at < ?", {repo, time});
}

bool owe_sweep(Db& db, RepoId repo, const Sha& commit) {
  return db.run(
             "UPDATE queue_candidates SET sweeps_owed = sweeps_owed + 1 "
             "WHERE repo = ? AND commit_id = ? AND ci_branch != '' AND (dropped OR result = 'failed')",
             {repo, commit}) > 0;
}

std::vector<Sweep> sweeps_owed(Db& db, RepoId repo) {
  return db.all<Sweep>(
      "SELECT commit_id, ci_branch, sweeps_owed FROM queue_candidates WHERE repo = ? AND sweeps_owed > 0", {repo});
}

void finish_sweep(Db& db, RepoId repo, const Sweep& done) {
  db.run("UPDATE queue_candidates SET sweeps_owed = sweeps_owed - ? WHERE repo = ? AND commit_id = ?",
         {done.owed, repo, done.commit});
}

}  // namespace mergebot::store
