#pragma once

#include <atomic>
#include <mutex>
#include <string>

#include "base/clock.hpp"
#include "http/client.hpp"

namespace mergebot::server::web {

/// A forge that makes everybody sign in still calls its repositories public. This finds out by asking as a stranger.
/// Thread-safe.
class ForgeOpenness {
 public:
  ForgeOpenness(http::Client& client, std::string api_url, const Clock& clock)
      : client_(client), api_url_(std::move(api_url)), clock_(clock) {}

  /// False until the forge has answered once. After the first question, at most one caller at a time waits for it.
  [[nodiscard]] bool admits_strangers(const std::string& public_repository);

 private:
  http::Client& client_;
  std::string api_url_;
  const Clock& clock_;
  std::mutex asking_;
  Instant ask_again_at_;
  std::atomic<bool> has_asked_ = false;
  std::atomic<bool> admits_ = false;
};

}  // namespace mergebot::server::web
