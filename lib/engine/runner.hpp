#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "engine/services.hpp"
#include "store/tasks.hpp"

namespace mergebot::engine {

/// Runs the tasks in the store: each lane one at a time, and lanes side by side.
class Runner {
 public:
  explicit Runner(Services& services);
  ~Runner();
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;

  /// False if no task is due.
  bool run_next();
  void start();
  void stop();

 private:
  using Lane = std::pair<store::RepoId, std::string>;

  [[nodiscard]] std::optional<store::Task> claim();
  void release(const store::Task& task);
  void work();
  void wake();
  /// Until a wake() later than `seen`, or for `longest`.
  void rest(std::uint64_t seen, Duration longest);

  Services& services_;
  std::mutex lanes_mutex_;
  std::set<Lane> busy_lanes_;

  std::mutex wake_mutex_;
  std::condition_variable woken_;
  std::uint64_t wakings_ = 0;
  bool stopping_ = false;
  std::vector<std::jthread> workers_;
};

}  // namespace mergebot::engine
