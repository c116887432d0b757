#pragma once

#include <optional>
#include <set>
#include <vector>

#include "core/trunk/history.hpp"

namespace mergebot {

/// A failure that went away again. Both commits are the same if a re-run passed.
struct Flake {
  Sha failed_on;
  Sha passed_on;

  bool operator==(const Flake&) const = default;
};

/// Whether each of `signatures` failed and then passed in `history`, either on one commit or in two separate episodes.
/// `history` is of one job, in all its shards; a failure whose log is unread is no evidence, and neither are the
/// commits `left_out`, nor an episode that began with a commit since `reverted`: that was a bug. Gives the flakes that
/// show it, or nothing if a signature is not flaky or there is none.
[[nodiscard]] std::optional<std::vector<Flake>> flaky_evidence(const Strings& signatures, const JobHistory& history,
                                                               const std::set<Sha>& left_out = {},
                                                               const std::set<Sha>& reverted = {});

/// A specific failure, such as a test's, that comes and goes.
struct FlakyTest {
  std::string job;  // what its shards' names share
  std::string signature;
  int failures = 0;
  Instant last_failed_at;
  std::vector<Flake> evidence;
};

/// Every signature in one job's history that is flaky there.
[[nodiscard]] std::vector<FlakyTest> flaky_tests_in(const std::string& job, const JobHistory& history);

}  // namespace mergebot
