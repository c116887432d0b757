#include "rest/rate_limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "base/errors.hpp"

namespace mergebot::rest {
namespace {

using namespace std::chrono_literals;

struct ContentLimit {
  std::int64_t most;
  Duration period;
};
constexpr std::array<ContentLimit, 2> content_limits{{{80, 1min}, {500, 1h}}};
constexpr int most_doublings = 4;

/// How much of an allowance is out of this urgency's reach.
std::int64_t reserved_from(forge::Urgency urgency, std::int64_t allowance) {
  if (urgency == forge::Urgency::landing) return 0;
  return allowance * (urgency == forge::Urgency::normal ? 1 : 2) / 5;
}

TransientError wait_until(Instant time, std::string_view why) {
  return TransientError(fmt::format("{}; waiting until {}", why, format_time(time)), time);
}

bool is_limit_refusal(const Answer& answer) {
  if (answer.status == 429) return true;
  if (answer.status == 422) return contains(answer.reasons(), "submitted too quickly");
  if (answer.status != 403) return false;
  const auto reasons = lower(answer.reasons());
  return answer.number_header("Retry-After") || answer.number_header("X-RateLimit-Remaining") == 0 ||
         contains(reasons, "rate limit") || contains(reasons, "abuse detection");
}

bool blames_content(const Answer& refusal) {
  return refusal.status == 422 || contains(refusal.reasons(), "blocked from content creation");
}

/// When one more fits into the limit.
Instant room_at(const std::deque<Instant>& times, const ContentLimit& limit) {
  const auto most = static_cast<std::size_t>(limit.most);
  return times.size() < most ? Instant{} : times[times.size() - most] + limit.period;
}

}  // namespace

void RateLimits::admit(forge::Urgency urgency, bool creates_content, Instant now) {
  const std::lock_guard lock(mutex_);
  const auto away_until = std::max(on_everything_.until, creates_content ? on_content_.until : Instant{});
  if (now < away_until) throw wait_until(away_until, "the forge's rate limit was exceeded");
  if (window_ && now < window_->ends && window_->remaining <= reserved_from(urgency, window_->limit)) {
    throw wait_until(window_->ends, window_->remaining == 0
                                        ? "the forge's hourly rate limit is used up"
                                        : "the rest of the forge's hourly rate limit is kept for more urgent work");
  }
  if (creates_content && !unmetered_) admit_content(urgency, now);
}

/// What landings have used comes out of their own reserve, and so does not shrink the share of normal work as well.
void RateLimits::admit_content(forge::Urgency urgency, Instant now) {
  for (auto* times : {&created_, &created_for_no_landing_}) {
    while (!times->empty() && times->front() + content_limits.back().period <= now) times->pop_front();
  }
  const auto& counted = urgency == forge::Urgency::normal ? created_for_no_landing_ : created_;
  Instant free_at = now;
  for (const auto& limit : content_limits) {
    const ContentLimit share{limit.most - reserved_from(urgency, limit.most), limit.period};
    free_at = std::max({free_at, room_at(created_, limit), room_at(counted, share)});
  }
  if (free_at > now) throw wait_until(free_at, "the forge's rate limit on creating content is near");
  created_.push_back(now);
  if (urgency != forge::Urgency::landing) created_for_no_landing_.push_back(now);
}

void RateLimits::give_back(forge::Urgency urgency, Instant admitted_at) {
  const std::lock_guard lock(mutex_);
  const auto erase_from = [&](std::deque<Instant>& times) {
    if (const auto found = std::ranges::find(times, admitted_at); found != times.end()) times.erase(found);
  };
  erase_from(created_);
  if (urgency != forge::Urgency::landing) erase_from(created_for_no_landing_);
}

std::optional<forge::Allowance> RateLimits::allowance(Instant now) {
  const std::lock_guard lock(mutex_);
  if (!window_) return std::nullopt;
  return forge::Allowance{.remaining = now < window_->ends ? window_->remaining : window_->limit,
                          .limit = window_->limit};
}

void RateLimits::observe(const Answer& answer, bool creates_content, Instant now) {
  const bool refused = is_limit_refusal(answer);
  const std::lock_guard lock(mutex_);
  update_window(answer, now);
  if (refused) {
    auto& penalty = creates_content && blames_content(answer) ? on_content_ : on_everything_;
    penalty.until = std::max(penalty.until, end_of(penalty, answer, now));
    throw wait_until(penalty.until, "the rate limit was exceeded: " + answer.describe());
  }
  if (answer.ok() && now >= on_everything_.until) on_everything_.strikes = 0;
  if (answer.ok() && creates_content && now >= on_content_.until) on_content_.strikes = 0;
}

void RateLimits::update_window(const Answer& answer, Instant now) {
  if (http::header(answer.headers, "X-RateLimit-Resource") == "graphql") return;  // an allowance of its own
  const auto limit = answer.number_header("X-RateLimit-Limit");
  const auto remaining = answer.number_header("X-RateLimit-Remaining");
  const auto reset = answer.number_header("X-RateLimit-Reset");
  if (!remaining || !reset) {
    if (answer.ok() && !window_) unmetered_ = true;
    return;
  }
  unmetered_ = false;
  const auto ends =
      std::clamp<Instant>(answer.on_our_clock(Instant(std::chrono::seconds(*reset)), now), now + 1s, now + 1h);
  Window reported{.limit = limit.value_or(0), .remaining = *remaining, .reset = *reset, .ends = ends};
  // Answers to requests made side by side arrive in any order.
  if (window_ && window_->reset == reported.reset && window_->limit == reported.limit) {
    reported.remaining = std::min(reported.remaining, window_->remaining);
  }
  window_ = reported;
}

Instant RateLimits::end_of(Penalty& penalty, const Answer& answer, Instant now) {
  if (const auto told = answer.retry_after(now)) return *told;
  if (window_ && window_->remaining == 0 && now < window_->ends) return window_->ends;
  if (now < penalty.until) return penalty.until;  // it was already on its way when the first refusal came
  const int doublings = std::min(penalty.strikes++, most_doublings);
  return now + 1min * (1 << doublings);
}

}  // namespace mergebot::rest
