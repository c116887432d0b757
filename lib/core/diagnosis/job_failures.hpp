#pragma once

#include <string>

#include "base/text.hpp"

namespace mergebot {

/// What a failed job's log, annotations or check output say.
struct JobFailures {
  std::string line;  // the one line to show, without timestamp or colours; may be generic, or empty
  /// One for each specific failure (a test, a compiler error, an exception), sorted, with times, addresses and
  /// temporary paths removed. Only these are evidence, so generic lines give none.
  Strings signatures;
  /// The signatures may not be all that is wrong: the job was cut short, a step failed without saying why, or there
  /// were more failures than are kept.
  bool incomplete = false;
  bool runner_lost = false;
  bool log_missing = false;  // then there are no signatures
};

}  // namespace mergebot
