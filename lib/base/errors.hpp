#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "base/time.hpp"

namespace mergebot {

/// Somebody gave us something wrong. The message is for that person and names the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Trying again later may work. If the failed call was a write, it may have taken effect.
class TransientError : public std::runtime_error {
 public:
  explicit TransientError(const std::string& message, std::optional<Instant> retry_at = std::nullopt)
      : std::runtime_error(message), retry_at_(retry_at) {}

  /// Set when the other side said how long to stay away.
  [[nodiscard]] std::optional<Instant> retry_at() const { return retry_at_; }

 private:
  std::optional<Instant> retry_at_;
};

}  // namespace mergebot
