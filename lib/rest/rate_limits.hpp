#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>

#include "forge/forge.hpp"
#include "rest/answer.hpp"

namespace mergebot::rest {

/// What one installation or account may still send.
class RateLimits {
 public:
  /// Throws TransientError, with the time to come back, if the request has to wait.
  void admit(forge::Urgency urgency, bool creates_content, Instant now);
  /// The content that was admitted at `admitted_at` has not been created after all.
  void give_back(forge::Urgency urgency, Instant admitted_at);

  /// Learns from an answer, and throws likewise if it is a limit's refusal.
  void observe(const Answer& answer, bool creates_content, Instant now);

  [[nodiscard]] std::optional<forge::Allowance> allowance(Instant now);

 private:
  /// The hourly allowance, as the forge last reported it.
  struct Window {
    std::int64_t limit = 0;
    std::int64_t remaining = 0;
    std::int64_t reset = 0;  // as in the header, to tell windows apart
    Instant ends;
  };

  struct Penalty {
    Instant until;
    int strikes = 0;  // refusals in a row that named no time
  };

  void admit_content(forge::Urgency urgency, Instant now);
  void update_window(const Answer& answer, Instant now);
  [[nodiscard]] Instant end_of(Penalty& penalty, const Answer& answer, Instant now);

  std::mutex mutex_;
  std::optional<Window> window_;
  bool unmetered_ = false;  // a server of one's own has no limits unless its admin sets them
  Penalty on_everything_;
  Penalty on_content_;
  std::deque<Instant> created_;  // when content was created in the last hour, oldest first
  std::deque<Instant> created_for_no_landing_;
};

}  // namespace mergebot::rest
