#pragma once

#include <string>

#include "base/text.hpp"

namespace mergebot {

/// What a failed job's log, annotations or check output say.
struct JobFailures {
  std::string line;  // the one line to show, without timestamp or colours; may be generic, or empty
  /// The job's identity: a sorted set of all that tells its failures from others, with times, addresses and temporary
  /// paths removed. A failure has one for each time that it occurs. Only these are evidence; generic lines give none.
  Strings signatures;
  /// The signatures may not be all that is wrong: the job was cut short, a step failed without saying why, a tool
  /// counted more failures than it named, or there were more than are kept.
  bool incomplete = false;
  bool runner_lost = false;
  bool log_missing = false;  // then there are no signatures
  Strings tests;             // the signatures that name a test
  Strings errors;            // those that name another failure. The rest only describe these two kinds
  bool only_tests = false;   // nothing but those tests is wrong
};

/// One signature for each failure. A reading from before they were told apart gives all of its own.
[[nodiscard]] inline Strings named_failures(const JobFailures& failures) {
  auto named = failures.tests;
  named.insert(named.end(), failures.errors.begin(), failures.errors.end());
  return named.empty() ? failures.signatures : named;
}

}  // namespace mergebot
