#pragma once

#include <condition_variable>
#include <cstdint>
#include <future>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "base/clock.hpp"
#include "engine/tasks/handler.hpp"
#include "store/store.hpp"

namespace mergebot::engine {

/// Runs the tasks in the store: each lane one at a time, and lanes side by side. A task that hangs keeps its thread
/// and its lane, and nothing else: threads are added as they are needed.
class Scheduler {
 public:
  Scheduler(store::Store& store, Clock& clock, Handler& handler);
  ~Scheduler();

  /// On this thread. False if no task is due.
  bool run_next();
  /// From now on, background threads run the tasks.
  void start();
  /// Starts no more, and waits for the running ones.
  void stop();

 private:
  using LaneKey = std::pair<store::RepoId, std::string>;
  /// A failure that could not be saved, as on a full disk.
  struct Setback {
    int failures = 0;
    Instant failing_since;
    Instant retry_at;
  };

  [[nodiscard]] bool has_room_for(const LaneKey& lane, int brisk) const;
  [[nodiscard]] std::optional<store::Task> claim();
  void release(const store::Task& task, const std::optional<Setback>& setback);
  [[nodiscard]] std::string_view attempt(store::Task& task, std::optional<Setback>& setback);
  void work();
  void wake();
  void keep_a_worker_free();

  store::Store& store_;
  Clock& clock_;
  Handler& handler_;

  std::mutex lanes_mutex_;
  std::map<LaneKey, Instant> busy_since_;
  std::map<std::int64_t, Setback> setbacks_;  // by task

  std::mutex workers_mutex_;
  std::condition_variable woken_;
  std::uint64_t wakings_ = 0;
  bool running_ = false;
  int resting_ = 0;
  std::list<std::future<void>> workers_;
};

}  // namespace mergebot::engine
