#pragma once

#include <optional>
#include <vector>

#include "core/diagnosis/job_history.hpp"

namespace mergebot {

/// A failure that went away again. Both commits are the same if a re-run passed.
struct Flake {
  Sha failed_on;
  Sha passed_on;

  bool operator==(const Flake&) const = default;
};

/// Whether each of `signatures` failed and then passed in `history`, either on one commit or in two separate episodes.
/// `history` is of one job, in all its shards; a failure whose log is unread is no evidence. Nor is a real breakage: an
/// episode in which the next try failed too, or that a revert ended or was to end. Gives the flakes that show it, or
/// nothing if a signature is not flaky or there is none.
[[nodiscard]] std::optional<std::vector<Flake>> flaky_evidence(const Strings& signatures, const JobHistory& history,
                                                               const TrunkReverts& reverts);

/// A specific failure, such as a test's, that comes and goes.
struct FlakyTest {
  std::string job;  // what its shards' names share
  std::string signature;
  bool is_test = false;
  int failures = 0;  // real breakages aside
  Instant last_failed_at;
  std::vector<Flake> evidence;
  std::string last_url;  // of the job in which it last failed
};

/// Every failure in one job's history that is flaky there.
[[nodiscard]] std::vector<FlakyTest> flaky_tests_in(const std::string& job, const JobHistory& history,
                                                    const TrunkReverts& reverts);

}  // namespace mergebot
