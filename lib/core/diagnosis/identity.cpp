#include "core/diagnosis/identity.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace mergebot {
namespace {

/// Up to here, a job with fewer of one failure has a subset of the signatures. Beyond, the numbers must be equal.
constexpr std::int64_t most_times_listed = 20;
constexpr std::size_t max_signatures = 3 * Identity::max_failures;

}  // namespace

void Identity::add(const std::string& signature, Kind kind, std::int64_t times) {
  if (seen_.size() == max_failures && !seen_.contains(signature)) {
    overflowed_ = true;
    return;
  }
  auto& seen = seen_[signature];
  seen.kind = std::max(seen.kind, kind);
  if (kind != Kind::description) seen.times += times;
}

bool Identity::names_a_failure() const {
  return std::ranges::any_of(seen_, [](const auto& each) { return each.second.kind != Kind::description; });
}

void Identity::write_to(JobFailures& failures) const {
  failures.incomplete = failures.incomplete || overflowed_;
  if (!names_a_failure()) return;
  auto& signatures = failures.signatures;
  for (const auto& [signature, seen] : seen_) {
    signatures.push_back(signature);
    if (seen.kind == Kind::test) failures.tests.push_back(signature);
    if (seen.kind == Kind::error) failures.errors.push_back(signature);
    if (signatures.size() > max_signatures) {
      failures.incomplete = true;
      continue;
    }
    for (std::int64_t times = 2; times <= std::min(seen.times, most_times_listed + 1); ++times) {
      signatures.push_back(fmt::format("{} ({} times)", signature, times > most_times_listed ? seen.times : times));
    }
  }
  std::ranges::sort(signatures);
  signatures.erase(std::ranges::unique(signatures).begin(), signatures.end());
}

}  // namespace mergebot
