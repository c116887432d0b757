#pragma once

#include <atomic>

#include "base/clock.hpp"

namespace mergebot::testing {

/// Moves only when told to. Sleeping moves it at once.
class ManualClock final : public Clock {
 public:
  [[nodiscard]] Instant now() const override { return Instant(Duration(milliseconds_.load())); }
  void sleep_for(Duration duration) override { advance(duration); }
  void advance(Duration duration) { milliseconds_ += duration.count(); }

 private:
  std::atomic<Duration::rep> milliseconds_ = 1'800'000'000'000;
};

}  // namespace mergebot::testing
