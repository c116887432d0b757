#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include "engine/repo/events.hpp"
#include "engine/repo/lanes.hpp"

namespace mergebot::engine {

/// A write transaction about one repository. State, and the work that follows from it, are saved together.
struct Transaction {
  using Listener = std::function<void(const Transaction&, const Event&)>;

  store::Db& db;
  store::RepoId repo;
  Instant now;
  const Listener& listener;
  std::string_view delivery = {};  // the webhook that led to it, if one did

  void announce(const Event& event) const { listener(*this, event); }

  template <typename Task>
  void schedule(Task task, std::optional<Instant> due = std::nullopt) const {
    store::add_task(db, row_of(std::move(task), due));
  }

  /// Cheaper, but a task that is running is not run again: so only for one that does all its work in its last step.
  template <typename Task>
  void schedule_if_absent(Task task, Instant due) const {
    if (const auto row = row_of(std::move(task), due); !store::has_task(db, row)) store::add_task(db, row);
  }

  /// The id of the first task of this ordered kind about the PR that is not done yet.
  template <typename Task>
  [[nodiscard]] std::optional<std::int64_t> pending(int number) const {
    Task task;
    task.number = number;
    return store::first_ordered_task(db, row_of(std::move(task), now));
  }

 private:
  template <typename Task>
  [[nodiscard]] store::Task row_of(Task task, std::optional<Instant> due) const {
    auto row = to_row(std::move(task));
    row.repo = repo;
    row.created_at = now;
    row.due_at = due.value_or(now);
    if (!due) row.delivery = delivery;
    return row;
  }
};

}  // namespace mergebot::engine
