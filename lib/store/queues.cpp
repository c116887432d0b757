#include "store/queues.hpp"

#include <cmath>

#include "store/trials.hpp"

namespace mergebot::store {
namespace {

constexpr double one_million = 1e6;

/// No lane can be without a name, so the empty one stands for all.
std::string encode_lanes(const queue::Lanes& lanes) {
  return encode(lanes.all ? Strings{""} : Strings(lanes.names.begin(), lanes.names.end()));
}

queue::Lanes read_lanes(Row& row) {
  const auto names = row.strings();
  return includes(names, "") ? queue::Lanes{.all = true} : queue::Lanes{.names = {names.begin(), names.end()}};
}

std::optional<queue::Hold> read_hold(Row& row) {
  const auto hold = read_as<queue::Hold>(row);
  return hold.why.empty() ? std::nullopt : std::optional(hold);
}

queue::Entry read_queue_entry(Row& row) {
  return {row.number(),
          row.integer(),
          row.time(),
          read_as<std::vector<int>>(row),
          priority_named(row.text()).value(),
          read_lanes(row),
          read_as<std::vector<int>>(row),
          row.number(),
          read_hold(row),
          read_as<QueuePlace>(row),
          row.flag(),
          read_as<std::optional<Instant>>(row)};
}

}  // namespace

queue::Queue queue_of(Db& db, RepoId repo, const std::string& branch) {
  const auto read = [&](Row& row) {
    return queue::Queue{branch,
                        row.text(),
                        static_cast<double>(row.integer()) / one_million,
                        Duration(row.integer()),
                        read_lanes(row),
                        row.text(),
                        row.text(),
                        row.text(),
                        row.text(),
                        row.text()};
  };
  return db
      .first(
          "SELECT tip, failures_per_million, run_time, unproven, last_blamed, sorted_by, stopped, followed_tip, "
          "told_red FROM queues "
          "WHERE repo = ? AND branch = ?",
          {repo, branch}, read)
      .value_or(queue::Queue{.branch = branch});
}

void save_queue(Db& db, RepoId repo, const queue::Queue& saved) {
  db.run(
      "REPLACE INTO queues (repo, branch, tip, failures_per_million, run_time, unproven, last_blamed, sorted_by, "
      "stopped, followed_tip, told_red) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      {repo, saved.branch, saved.tip, std::llround(saved.failure_rate * one_million), saved.run_time.count(),
       encode_lanes(saved.unproven), saved.last_blamed, saved.sorted_by, saved.stopped, saved.followed_tip,
       saved.told_red});
}

Strings busy_queues(Db& db, RepoId repo) {
  return db.all<std::string>(
      "SELECT branch FROM queue_entries WHERE repo = ?1 UNION "
      "SELECT branch FROM queue_candidates WHERE NOT dropped AND repo = ?1 AND purpose != 'try' ORDER BY branch",
      {repo});
}

queue::Lineup lineup_of(Db& db, RepoId repo, const std::string& branch) {
  return queue::line_up(
      queue_of(db, repo, branch),
      db.all("SELECT pull, serial, joined_at, pulls, priority, lanes, fixes, changes, hold, hold_behind, red_commit, "
             "red_checks, held_since, position, size, expected_at, held, told, told_expected_at FROM queue_entries "
             "WHERE repo = ? AND branch = ? ORDER BY id",
             {repo, branch}, read_queue_entry),
      trials_of(db, repo, branch));
}

void add_queue_entry(Db& db, RepoId repo, const std::string& branch, const queue::Entry& entry) {
  db.run("INSERT INTO queue_entries (repo, branch, pull, serial, joined_at, pulls) VALUES (?, ?, ?, ?, ?, ?)",
         {repo, branch, entry.pull, entry.serial, entry.joined_at, encode_numbers(entry.pulls)});
}

void remove_queue_entry(Db& db, RepoId repo, int pull) {
  db.run("DELETE FROM queue_entries WHERE repo = ? AND pull = ?", {repo, pull});
}

Strings note_queued_change(Db& db, RepoId repo, int pull) {
  return db.all<std::string>(
      "UPDATE queue_entries SET changes = changes + 1 WHERE repo = ? "
      "AND ? IN (SELECT value FROM json_each(pulls)) RETURNING branch",
      {repo, std::to_string(pull)});
}

void note_change_for_all(Db& db, RepoId repo, const std::string& branch) {
  db.run("UPDATE queue_entries SET changes = changes + 1 WHERE repo = ? AND branch = ?", {repo, branch});
}

void save_sorting(Db& db, RepoId repo, const queue::Entry& entry) {
  db.run(
      "UPDATE queue_entries SET pulls = ?, priority = ?, lanes = ?, fixes = ?, changes = max(0, changes - ?) "
      "WHERE repo = ? AND pull = ? AND serial = ?",
      {encode_numbers(entry.pulls), name_of(entry.priority), encode_lanes(entry.lanes), encode_numbers(entry.fixes),
       entry.changes, repo, entry.pull, entry.serial});
}

void save_hold(Db& db, RepoId repo, const queue::Entry& entry, const std::optional<queue::Hold>& hold) {
  const auto saved = hold.value_or(queue::Hold{});
  db.run(
      "UPDATE queue_entries SET hold = ?, hold_behind = ?, red_commit = ?, red_checks = ?, held_since = ? "
      "WHERE repo = ? AND pull = ? AND serial = ?",
      {saved.why, encode_numbers(saved.behind), saved.red_commit, encode(saved.red_checks), saved.since, repo,
       entry.pull, entry.serial});
}

void save_place(Db& db, RepoId repo, const queue::Entry& entry) {
  db.run(
      "UPDATE queue_entries SET position = ?, size = ?, expected_at = ?, held = ?, told = ?, told_expected_at = ? "
      "WHERE repo = ? AND pull = ? AND serial = ?",
      {entry.place.position, entry.place.size, entry.place.expected_at.value_or(Instant{}), entry.place.held,
       entry.told, entry.told_expected_at.value_or(Instant{}), repo, entry.pull, entry.serial});
}

std::optional<QueuePlace> queue_place(Db& db, RepoId repo, int pull) {
  return db.first<QueuePlace>(
      "SELECT position, size, expected_at, held FROM queue_entries WHERE repo = ? AND pull = ? AND position > 0",
      {repo, pull});
}

}  // namespace mergebot::store
