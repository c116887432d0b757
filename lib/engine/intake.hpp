#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "engine/services.hpp"

namespace mergebot::engine {

struct Delivery {
  std::string id;
  forge::Event event;
  std::function<void(bool stored)> done;
};

/// Stores deliveries. All that arrive during one commit share the next, so a slow disk costs latency, not throughput.
class Intake {
 public:
  explicit Intake(Services& services);
  ~Intake();
  Intake(const Intake&) = delete;
  Intake& operator=(const Intake&) = delete;

  void add(Delivery delivery);
  /// On this thread, without waiting for a group.
  void store_now(const Delivery& delivery);
  /// Stores what is waiting, and refuses what comes later.
  void stop();

 private:
  void work();

  Services& services_;
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::vector<Delivery> waiting_;
  bool stopping_ = false;
  std::jthread thread_;
};

}  // namespace mergebot::engine
