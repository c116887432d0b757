#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "engine/app/wiring.hpp"

namespace mergebot::engine {

struct Delivery {
  std::string id;
  forge::Event event;
  std::function<void(bool stored)> done;
};

/// Stores deliveries. All that arrive during one commit share the next, so a slow disk costs latency, not throughput.
class Intake {
 public:
  explicit Intake(Parts& parts) : parts_(parts) {}
  ~Intake();

  /// Until start(), it is stored on this thread.
  void add(Delivery delivery);
  void start();
  [[nodiscard]] bool can_store();

  /// Stores what is waiting, and refuses what comes later.
  void stop();

 private:
  void work();
  /// False if it has to be tried again.
  [[nodiscard]] bool use_lull();
  void store_group(std::span<const Delivery> group, bool set_aside = false);

  Parts& parts_;
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::vector<Delivery> waiting_;
  bool started_ = false;
  bool stopping_ = false;
  std::atomic<bool> refusing_ = false;
  std::jthread thread_;
};

}  // namespace mergebot::engine
