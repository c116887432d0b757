#pragma once

#include <map>
#include <mutex>
#include <string>

#include "base/clock.hpp"

namespace mergebot::server {

/// Lets each key do something `burst` times at once, and after that once per `interval`. Thread-safe.
class Allowance {
 public:
  Allowance(const Clock& clock, int burst, Duration interval) : clock_(clock), burst_(burst), interval_(interval) {}

  /// False, at no cost, if the key has none left.
  [[nodiscard]] bool take(const std::string& key = {});
  [[nodiscard]] bool has_some(const std::string& key);

 private:
  [[nodiscard]] bool ask(const std::string& key, Duration cost);

  const Clock& clock_;
  int burst_;
  Duration interval_;
  std::mutex mutex_;
  std::map<std::string, Instant> full_again_at_;
};

}  // namespace mergebot::server
