#pragma once

#include "store/db.hpp"

namespace mergebot::store {

/// Durable work. Tasks of one repository and lane run one at a time.
struct Task {
  std::int64_t id = 0;
  RepoId repo = 0;
  std::string lane;
  std::string kind;
  int number = 0;  // the PR or issue, if it concerns one
  Fields fields;
  /// An ordered task holds up the later ones of its lane until it is done or stuck. Any other only says "look at this
  /// again": equal ones are kept as one, due at the earliest of their times.
  bool ordered = false;
  /// A stuck task still holds up the later ones that have the same thread, if it has one.
  std::string thread;
  Instant created_at;
  Instant due_at;
  std::int64_t generation = 0;  // rises when it is asked for again
  bool started = false;         // see mark_started()
  int failures = 0;
  Instant failing_since;
  int waits = 0;
  bool stuck = false;    // it waits, or keeps failing
  std::string delivery;  // the webhook that led to it, if one did
};

struct Backlog {
  int due = 0;
  Duration oldest{};
  std::map<std::int64_t, int> failing;  // by the forge's id of the repository
};

void add_task(Db& db, const Task& task);

/// The task that has been due longest among those that nothing holds up and that `acceptable` takes.
[[nodiscard]] std::optional<Task> next_task(
    Db& db, Instant now, const std::function<bool(std::int64_t id, RepoId, const std::string& lane)>& acceptable);
[[nodiscard]] std::optional<Instant> next_due_after(Db& db, Instant now);

[[nodiscard]] Backlog backlog(Db& db, Instant now);
/// An equal one, which is not ordered.
[[nodiscard]] bool has_task(Db& db, const Task& task);
/// The id of the first of its kind in its lane.
[[nodiscard]] std::optional<std::int64_t> first_ordered_task(Db& db, const Task& like);

/// Removes the task, unless it was asked for again after `task` was read.
void finish_task(Db& db, const Task& task, Instant now);
void drop_tasks(Db& db);
/// Makes the waiting tasks of this kind due.
void release_waiting_tasks(Db& db, RepoId repo, std::string_view kind, Instant now);
/// The same in every repository, for those that are due within that time.
void release_imminent_tasks(Db& db, std::string_view kind, Instant now, Duration within);
/// It stays due if it was asked for again after `task` was read.
void postpone_task(Db& db, const Task& task, Instant until);
/// Saves `task.failures`, `failing_since` and `stuck`.
void fail_task(Db& db, const Task& task, Instant retry_at, std::string_view error);
/// For a task to note, before an effect, that a later try must find out whether it happened.
void mark_started(Db& db, const Task& task);

}  // namespace mergebot::store
