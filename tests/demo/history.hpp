#pragma once

#include <algorithm>
#include <atomic>
#include <filesystem>

#include "base/clock.hpp"
#include "sandbox/github.hpp"

namespace mergebot::demo {

/// The time of day, less a lag.
class LaggingClock final : public Clock {
 public:
  [[nodiscard]] Instant now() const override { return real_.now() - lag_.load(); }
  void sleep_for(Duration duration) override { real_.sleep_for(duration); }
  void set_lag(Duration lag) { lag_ = lag; }
  /// Never past the present.
  void skip(Duration duration) { lag_ = std::max(lag_.load() - duration, Duration::zero()); }

 private:
  SystemClock real_;
  std::atomic<Duration> lag_{};
};

constexpr const char* busy_repository = "acme/turbine";

/// Gives the pages something to show: runs the bot in this process, on `data_dir`, through the last `days` of a busy
/// repository. Returns how many PRs that took.
int play_history(sandbox::GitHub& github, LaggingClock& clock, const std::filesystem::path& data_dir, int days);

}  // namespace mergebot::demo
