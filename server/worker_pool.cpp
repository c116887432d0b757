#include "server/worker_pool.hpp"

namespace mergebot::server {

WorkerPool::WorkerPool(int threads) {
  while (std::ssize(threads_) < threads)
    threads_.emplace_back([this](const std::stop_token& stopped) { work(stopped); });
}

void WorkerPool::post(std::function<void()> job) {
  const std::scoped_lock lock(mutex_);
  jobs_.push_back(std::move(job));
  posted_.notify_one();
}

void WorkerPool::stop() {
  for (std::jthread& thread : threads_) thread.request_stop();
  threads_.clear();
}

void WorkerPool::work(const std::stop_token& stopped) {
  while (true) {
    std::unique_lock lock(mutex_);
    posted_.wait(lock, stopped, [this] { return !jobs_.empty(); });
    if (stopped.stop_requested()) return;
    const auto job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
  }
}

}  // namespace mergebot::server
