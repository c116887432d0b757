#include "server/allowance.hpp"

#include <algorithm>

namespace mergebot::server {
namespace {

/// Further keys share one allowance, so that neither memory nor tries grow with a caller's supply of addresses.
constexpr std::size_t most_allowance_keys = 1000;

}  // namespace

bool Allowance::take(const std::string& key) { return ask(key, interval_); }

bool Allowance::has_some(const std::string& key) { return ask(key, Duration::zero()); }

bool Allowance::ask(const std::string& key, Duration cost) {
  const Instant now = clock_.now();
  const std::scoped_lock lock(mutex_);
  const auto crowded = [&] { return full_again_at_.size() >= most_allowance_keys && !full_again_at_.contains(key); };
  if (crowded()) std::erase_if(full_again_at_, [&](const auto& entry) { return entry.second <= now; });
  Instant& full_at = full_again_at_[crowded() ? std::string() : key];
  full_at = std::max(full_at, now);
  if (full_at - now > interval_ * (burst_ - 1)) return false;
  full_at += cost;
  return true;
}

}  // namespace mergebot::server
