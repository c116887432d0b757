#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "store/tasks.hpp"

namespace mergebot::engine {

/// How a run of a task ended: done, again or wait. Making one saves it, so it shares a transaction with what the run
/// has to save.
class [[nodiscard]] Step {
 public:
  static Step done(store::Db& db, const store::Task& task, Instant now) {
    store::finish_task(db, task, now);
    return {};
  }
  /// After whatever else is due in its lane.
  static Step again(store::Db& db, const store::Task& task, Instant now) { return wait(db, task, now); }
  static Step wait(store::Db& db, const store::Task& task, Instant until) {
    store::postpone_task(db, task, until);
    return {};
  }

 private:
  Step() {}  // NOLINT(modernize-use-equals-default): so that it is no aggregate
};

/// From 250 ms, doubling up to a minute.
[[nodiscard]] inline Duration back_off_after(int tries) {
  return std::min<Duration>(std::chrono::minutes(1), std::chrono::milliseconds(250) * (1 << std::min(tries, 10)));
}

/// What the scheduler needs of whoever does the work.
class Handler {
 public:
  virtual ~Handler() = default;

  /// Can be cut short anywhere and run again, so what it does outside the database must be safe to repeat. An
  /// exception is a fault: after a TransientError it is tried again until its deadline, and any other ends it.
  virtual Step run(const store::Task& task) = 0;
  /// For a task that has been failing since `task.failing_since`.
  [[nodiscard]] virtual Instant deadline(const store::Task& task) = 0;
  /// Says where people can see it that the task has ended in `error`.
  virtual Step give_up(const store::Task& task, const std::string& error) = 0;
  /// `result` is "done", "retried" or "failed".
  virtual void ran(const store::Task& task, std::string_view result, Instant began) = 0;
  /// For the log.
  [[nodiscard]] virtual std::string describe(const store::Task& task) = 0;
};

}  // namespace mergebot::engine
