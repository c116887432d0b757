#include "store/tasks.hpp"

namespace mergebot::store {
namespace {

#define TASK_COLUMNS                                                                                          \
  "SELECT id, repo, lane, kind, number, fields, ordered, created_at, due_at, generation, started, failures, " \
  "last_error, delivery FROM tasks "

Task read_task(Row& row) {
  return {row.integer(), row.integer(), row.text(),    row.text(), row.number(), row.fields(), row.flag(),
          row.time(),    row.time(),    row.integer(), row.flag(), row.number(), row.text(),   row.text()};
}

}  // namespace

void add_task(Db& db, const Task& task) {
  // Asking again does not cut short the back-off of a task that is failing.
  db.run(
      "INSERT INTO tasks (repo, lane, kind, number, fields, ordered, created_at, due_at, delivery) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) "
      "ON CONFLICT (repo, lane, kind, number, fields) WHERE NOT ordered DO UPDATE "
      "SET generation = generation + 1, due_at = iif(failures > 0, due_at, min(due_at, excluded.due_at)), "
      "delivery = iif(excluded.delivery = '', delivery, excluded.delivery)",
      {task.repo, task.lane, task.kind, task.number, encode(task.fields), task.ordered, task.created_at, task.due_at,
       task.delivery});
}

std::optional<Task> next_task(Db& db, Instant now,
                              const std::function<bool(RepoId, const std::string& lane)>& acceptable) {
  std::optional<std::int64_t> chosen;
  db.each(
      "SELECT id, repo, lane FROM tasks AS task WHERE due_at <= ? AND NOT EXISTS ("
      "SELECT 1 FROM tasks WHERE ordered AND repo = task.repo AND lane = task.lane AND id < task.id) "
      "ORDER BY due_at, id",
      {now}, [&](Row& row) {
        const auto id = row.integer();
        const auto repo = row.integer();
        if (acceptable(repo, row.text())) chosen = id;
        return !chosen;
      });
  return chosen ? db.first(TASK_COLUMNS "WHERE id = ?", {*chosen}, read_task) : std::nullopt;
}

std::optional<Instant> next_due_after(Db& db, Instant now) {
  return db.first("SELECT due_at FROM tasks WHERE due_at > ? ORDER BY due_at", {now}, &Row::time);
}

std::vector<Task> failing_tasks(Db& db) { return db.all(TASK_COLUMNS "WHERE failures > 0 ORDER BY id", {}, read_task); }

Backlog backlog(Db& db, Instant now) {
  auto found =
      *db.first("SELECT count(*), ?1 - coalesce(min(due_at), ?1) FROM tasks WHERE due_at <= ?1", {now}, [](Row& row) {
        return Backlog{row.number(), Duration(row.integer())};
      });
  const auto failing =
      db.all("SELECT forge_id, count(*) FROM tasks JOIN repos ON repos.id = repo WHERE failures > 0 GROUP BY repo", {},
             [](Row& row) {
               return std::pair{row.integer(), row.number()};
             });
  found.failing.insert(failing.begin(), failing.end());
  return found;
}

bool has_task(Db& db, RepoId repo, std::string_view lane, std::string_view kind, const Fields& fields) {
  return db.any(
      "SELECT 1 FROM tasks WHERE NOT ordered AND repo = ? AND lane = ? AND kind = ? AND number = 0 AND fields = ?",
      {repo, lane, kind, encode(fields)});
}

bool has_ordered_task(Db& db, RepoId repo, std::string_view lane, std::string_view kind) {
  return db.any("SELECT 1 FROM tasks WHERE ordered AND repo = ? AND lane = ? AND kind = ?", {repo, lane, kind});
}

void finish_task(Db& db, const Task& task, Instant now) {
  if (db.run("DELETE FROM tasks WHERE id = ? AND generation = ?", {task.id, task.generation}) == 0) {
    db.run("UPDATE tasks SET due_at = ?, started = 0, failures = 0, last_error = '' WHERE id = ?", {now, task.id});
  }
}

void drop_tasks(Db& db) { db.run("DELETE FROM tasks"); }

void postpone_task(Db& db, const Task& task, Instant until) {
  db.run("UPDATE tasks SET due_at = ? WHERE id = ?", {until, task.id});
}

void fail_task(Db& db, const Task& task, Instant retry_at, std::string_view error) {
  db.run("UPDATE tasks SET due_at = ?, failures = failures + 1, last_error = ? WHERE id = ?",
         {retry_at, error, task.id});
}

void mark_started(Db& db, const Task& task) { db.run("UPDATE tasks SET started = 1 WHERE id = ?", {task.id}); }

}  // namespace mergebot::store
