#pragma once

#include <string>
#include <string_view>

#include "server/allowance.hpp"

namespace mergebot::server {

/// Checks the admin token, for the API and the sign-in form alike, and slows guessing down. Thread-safe.
class AdminToken {
 public:
  enum class Verdict { right, wrong, too_many_tries };

  /// An address gets `free_tries` wrong tokens, and then one per `pause`.
  static constexpr int free_tries = 20;
  static constexpr std::chrono::seconds pause{3};
  /// A token of this length, as generated ones are, is beyond guessing at any speed. So it is accepted even from an
  /// address that has no tries left, and a stranger behind the same proxy cannot shut the admin out.
  static constexpr std::size_t unguessable_length = 32;

  AdminToken(std::string token, const Clock& clock) : token_(std::move(token)), tries_(clock, free_tries, pause) {}

  [[nodiscard]] Verdict check(std::string_view given, const std::string& address);
  /// A digest of `secret` that changes with the token, so that a new token ends every session.
  [[nodiscard]] std::string bound_digest(const std::string& secret) const;

 private:
  std::string token_;
  Allowance tries_;
};

}  // namespace mergebot::server
