#include "store/queues.hpp"

#include <cmath>

namespace mergebot::store {
namespace {

constexpr double one_million = 1e6;

template <typename Number>
std::string encode_numbers(const std::vector<Number>& numbers) {
  Strings texts;
  texts.reserve(numbers.size());
  for (const auto number : numbers) texts.push_back(std::to_string(number));
  return encode(texts);
}

template <typename Number>
std::vector<Number> read_numbers(Row& row) {
  std::vector<Number> numbers;
  for (const auto& text : row.strings()) numbers.push_back(static_cast<Number>(std::stoll(text)));
  return numbers;
}

std::optional<Instant> read_estimate(Row& row) {
  const auto time = row.time();
  return time == Instant{} ? std::nullopt : std::optional(time);
}

QueuePlace read_queue_place(Row& row) { return {row.number(), row.number(), read_estimate(row), row.text()}; }

queue::Entry read_queue_entry(Row& row) {
  return {row.number(),      row.integer(), row.time(), read_numbers<int>(row), row.text(),
          row.strings(),     row.text(),    row.text(), read_queue_place(row),  row.flag(),
          read_estimate(row)};
}

queue::Result read_trial_result(Row& row) {
  const auto name = row.text();
  for (const auto result : {queue::Result::passed, queue::Result::failed}) {
    if (name == queue::name_of(result)) return result;
  }
  return queue::Result::running;
}

queue::Trial read_trial(Row& row) {
  return {row.text(), row.text(),
          row.text(), row.flag(),
          row.time(), read_trial_result(row),
          row.text(), read_numbers<std::int64_t>(row)};
}

}  // namespace

queue::Queue queue_of(Db& db, RepoId repo, const std::string& branch) {
  const auto read = [&](Row& row) {
    return queue::Queue{branch, row.text(), static_cast<double>(row.integer()) / one_million, Duration(row.integer())};
  };
  return db
      .first("SELECT tip, failures_per_million, run_time FROM queues WHERE repo = ? AND branch = ?", {repo, branch},
             read)
      .value_or(queue::Queue{.branch = branch});
}

void save_queue(Db& db, RepoId repo, const queue::Queue& saved) {
  db.run("REPLACE INTO queues (repo, branch, tip, failures_per_million, run_time) VALUES (?, ?, ?, ?, ?)",
         {repo, saved.branch, saved.tip, std::llround(saved.failure_rate * one_million), saved.run_time.count()});
}

Strings busy_queues(Db& db, RepoId repo) {
  return db.all(
      "SELECT branch FROM queue_entries WHERE repo = ?1 UNION "
      "SELECT branch FROM queue_candidates WHERE NOT dropped AND repo = ?1 ORDER BY branch",
      {repo}, &Row::text);
}

queue::Lineup lineup_of(Db& db, RepoId repo, const std::string& branch) {
  return queue::line_up(
      queue_of(db, repo, branch),
      db.all("SELECT pull, serial, joined_at, pulls, parent, commits, tested_head, held_at, position, size, "
             "expected_at, held, told, told_expected_at FROM queue_entries WHERE repo = ? AND branch = ? ORDER BY id",
             {repo, branch}, read_queue_entry),
      db.all("SELECT commit_id, ci_branch, tested, pushed, started_at, result, failure, rerun_checks "
             "FROM queue_candidates WHERE NOT dropped AND repo = ? AND branch = ?",
             {repo, branch}, read_trial));
}

void add_queue_entry(Db& db, RepoId repo, const std::string& branch, const queue::Entry& entry) {
  db.run("INSERT INTO queue_entries (repo, branch, pull, serial, joined_at, pulls) VALUES (?, ?, ?, ?, ?, ?)",
         {repo, branch, entry.pull, entry.serial, entry.joined_at, encode_numbers(entry.pulls)});
}

void update_queue_entry(Db& db, RepoId repo, const queue::Entry& entry) {
  db.run(
      "UPDATE queue_entries SET pulls = ?, parent = ?, commits = ?, tested_head = ?, held_at = ?, position = ?, "
      "size = ?, expected_at = ?, held = ?, told = ?, told_expected_at = ? WHERE repo = ? AND pull = ? AND serial = ?",
      {encode_numbers(entry.pulls), entry.parent, encode(entry.commits), entry.tested_head, entry.held_at,
       entry.place.position, entry.place.size, entry.place.expected_at.value_or(Instant{}), entry.place.held,
       entry.told, entry.told_expected_at.value_or(Instant{}), repo, entry.pull, entry.serial});
}

void forget_queue_build(Db& db, RepoId repo, int pull) {
  db.run("UPDATE queue_entries SET parent = '', commits = '[]', tested_head = '' WHERE repo = ? AND pull = ?",
         {repo, pull});
}

void remove_queue_entry(Db& db, RepoId repo, int pull) {
  db.run("DELETE FROM queue_entries WHERE repo = ? AND pull = ?", {repo, pull});
}

std::optional<QueuePlace> queue_place(Db& db, RepoId repo, int pull) {
  return db.first(
      "SELECT position, size, expected_at, held FROM queue_entries WHERE repo = ? AND pull = ? AND position > 0",
      {repo, pull}, read_queue_place);
}

void save_trial(Db& db, RepoId repo, const std::string& branch, const queue::Trial& trial) {
  db.run(
      "INSERT INTO queue_candidates (repo, commit_id, branch, ci_branch, tested, pushed, started_at, result, failure, "
      "rerun_checks) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT (repo, commit_id) DO UPDATE "
      "SET pushed = ?6, started_at = ?7, result = ?8, failure = ?9, rerun_checks = ?10",
      {repo, trial.commit, branch, trial.ci_branch, trial.tested, trial.pushed, trial.started_at,
       queue::name_of(trial.result), trial.failure, encode_numbers(trial.rerun_checks)});
}

bool has_trial(Db& db, RepoId repo, const Sha& commit) {
  return db.any("SELECT 1 FROM queue_candidates WHERE repo = ? AND commit_id = ?", {repo, commit});
}

Strings queues_testing(Db& db, RepoId repo, const Sha& commit) {
  return db.all(
      "SELECT branch FROM queue_candidates INDEXED BY queue_candidates_live WHERE NOT dropped AND repo = ? AND tested "
      "= ?",
      {repo, commit}, &Row::text);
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
  return db.all("SELECT commit_id, ci_branch, sweeps_owed FROM queue_candidates WHERE repo = ? AND sweeps_owed > 0",
                {repo}, [](Row& row) {
                  return Sweep{row.text(), row.text(), row.number()};
                });
}

void finish_sweep(Db& db, RepoId repo, const Sweep& done) {
  db.run("UPDATE queue_candidates SET sweeps_owed = sweeps_owed - ? WHERE repo = ? AND commit_id = ?",
         {done.owed, repo, done.commit});
}

}  // namespace mergebot::store
