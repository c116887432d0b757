#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace mergebot::server {

/// Threads for what must not block an I/O thread. Each job is a request, so the connection limit bounds the queue.
class WorkerPool {
 public:
  explicit WorkerPool(int threads);

  /// `job` must not throw.
  void post(std::function<void()> job);
  /// Waits for the running jobs; the others never run.
  void stop();

 private:
  void work(const std::stop_token& stopped);

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::function<void()>> jobs_;
  std::vector<std::jthread> threads_;
};

}  // namespace mergebot::server
