#include "store/tasks.hpp"

namespace mergebot::store {

void add_task(Db& db, const Task& task) {
  if (task.ordered) {
    // What it could overtake gets another try first, so that the order holds if the fault has passed.
    db.run(
        "UPDATE tasks SET due_at = min(due_at, ?) WHERE id IN ("
        "SELECT id FROM tasks WHERE ordered AND repo = ? AND lane = ? AND stuck ORDER BY id LIMIT 10)",
        {task.due_at, task.repo, task.lane});
  }
  // Asking again does not cut short the back-off of a task that is failing.
  db.run(
      "INSERT INTO tasks (repo, lane, kind, number, fields, ordered, thread, created_at, due_at, delivery) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
      "ON CONFLICT (repo, lane, kind, number, fields) WHERE NOT ordered DO UPDATE "
      "SET generation = generation + 1, due_at = iif(failures > 0, due_at, min(due_at, excluded.due_at)), "
      "delivery = iif(excluded.delivery = '', delivery, excluded.delivery)",
      {task.repo, task.lane, task.kind, task.number, encode(task.fields), task.ordered, task.thread, task.created_at,
       task.due_at, task.delivery});
}

std::optional<Task> next_task(Db& db, Instant now,
                              const std::function<bool(std::int64_t id, RepoId, const std::string& lane)>& acceptable) {
  std::optional<std::int64_t> chosen;
  db.each(
      "SELECT id, repo, lane FROM tasks AS task WHERE due_at <= ? AND NOT EXISTS ("
      "SELECT 1 FROM tasks AS earlier WHERE ordered AND repo = task.repo AND lane = task.lane AND id < task.id "
      "AND ((thread != '' AND thread = task.thread) OR NOT (stuck OR thread != '' AND EXISTS ("
      "SELECT 1 FROM tasks WHERE ordered AND repo = task.repo AND lane = task.lane AND id < earlier.id "
      "AND thread = earlier.thread AND stuck)))) "
      "ORDER BY due_at, id",
      {now}, [&](Row& row) {
        const auto id = row.integer();
        const auto repo = row.integer();
        if (acceptable(id, repo, row.text())) chosen = id;
        return !chosen;
      });
  if (!chosen) return std::nullopt;
  return db.first<Task>(
      "SELECT id, repo, lane, kind, number, fields, ordered, thread, created_at, due_at, generation, started, "
      "failures, failing_since, waits, stuck, delivery FROM tasks WHERE id = ?",
      {*chosen});
}

std::optional<Instant> next_due_after(Db& db, Instant now) {
  return db.first<Instant>("SELECT due_at FROM tasks WHERE due_at > ? ORDER BY due_at", {now});
}

Backlog backlog(Db& db, Instant now) {
  auto found =
      *db.first("SELECT count(*), ?1 - coalesce(min(due_at), ?1) FROM tasks WHERE due_at <= ?1", {now}, [](Row& row) {
        return Backlog{row.number(), Duration(row.integer())};
      });
  const auto failing = db.all<std::pair<std::int64_t, int>>(
      "SELECT forge_id, count(*) FROM tasks JOIN repos ON repos.id = repo WHERE failures > 0 GROUP BY repo", {});
  found.failing.insert(failing.begin(), failing.end());
  return found;
}

bool has_task(Db& db, const Task& task) {
  return db.any(
      "SELECT 1 FROM tasks WHERE NOT ordered AND repo = ? AND lane = ? AND kind = ? AND number = ? AND fields = ?",
      {task.repo, task.lane, task.kind, task.number, encode(task.fields)});
}

std::optional<std::int64_t> first_ordered_task(Db& db, const Task& like) {
  return db.first<std::int64_t>("SELECT id FROM tasks WHERE ordered AND repo = ? AND lane = ? AND kind = ? ORDER BY id",
                                {like.repo, like.lane, like.kind});
}

void finish_task(Db& db, const Task& task, Instant now) {
  if (db.run("DELETE FROM tasks WHERE id = ? AND generation = ?", {task.id, task.generation}) == 0) {
    db.run("UPDATE tasks SET due_at = ?, started = 0, failures = 0, waits = 0, stuck = 0, last_error = '' WHERE id = ?",
           {now, task.id});
  }
}

void drop_tasks(Db& db) { db.run("DELETE FROM tasks"); }

void release_waiting_tasks(Db& db, RepoId repo, std::string_view kind, Instant now) {
  db.run("UPDATE tasks SET due_at = min(due_at, ?) WHERE repo = ? AND kind = ? AND failures = 0", {now, repo, kind});
}

void release_imminent_tasks(Db& db, std::string_view kind, Instant now, Duration within) {
  db.run("UPDATE tasks SET due_at = ?1 WHERE due_at > ?1 AND due_at <= ?2 AND kind = ?3 AND failures = 0",
         {now, now + within, kind});
}

void postpone_task(Db& db, const Task& task, Instant until) {
  db.run(
      "UPDATE tasks SET due_at = iif(generation = ?, ?, due_at), waits = waits + 1, stuck = 1, failures = 0, "
      "last_error = '' WHERE id = ?",
      {task.generation, until, task.id});
}

void fail_task(Db& db, const Task& task, Instant retry_at, std::string_view error) {
  if (task.ordered && task.stuck) {
    // Tasks that fail together, as in an outage, are tried together, and so keep their order.
    retry_at = *db.first<Instant>(
        "SELECT max(?1, coalesce(max(due_at), 0)) FROM tasks "
        "WHERE ordered AND repo = ?2 AND lane = ?3 AND id < ?4 AND due_at <= ?5",
        {retry_at, task.repo, task.lane, task.id, retry_at + std::chrono::minutes(1)});
  }
  db.run("UPDATE tasks SET due_at = ?, failures = ?, failing_since = ?, stuck = ?, last_error = ? WHERE id = ?",
         {retry_at, task.failures, task.failing_since, task.stuck, error, task.id});
}

void mark_started(Db& db, const Task& task) { db.run("UPDATE tasks SET started = 1 WHERE id = ?", {task.id}); }

}  // namespace mergebot::store
