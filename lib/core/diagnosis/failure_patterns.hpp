#pragma once

#include <span>
#include <string_view>

namespace mergebot {

/// What a line of a log proves.
enum class LineRole {
  failure,      // a test or a compiler failed: evidence wherever it stands
  error,        // evidence, unless its step went on to pass
  detail,       // tells two failures apart, but is no evidence alone
  crash,        // a detail after which the rest did not run
  cut_short,    // the rest did not run
  runner_lost,  // the same, through no fault of the code
  step_exit,    // the step failed, and should have said why
  generic,      // may be shown, and proves nothing
  annotation,   // an error in a check's output, and nothing in a log
  rethrow,      // the next exception is the one to show
  context,      // at most a heading for later lines
};

/// Which line is shown, the best first.
enum class LineRank {
  own,
  job_ended,
  compiler,
  test,
  test_progress,
  crash,
  linter,
  build_step,
  exception,
  tool,
  reported,
  hint,
  cancelled,
  exit_code,
  never,
};

struct FailurePattern {
  LineRole role;
  LineRank rank;
  /// RE2, on bytes, from the start of the line. Its groups are the signature; without any, the whole line is.
  std::string_view regex;
  bool exact = false;    // the groups are names, whose numbers matter
  bool heading = false;  // later lines may stand under this one
  int reach = 0;         // a heading at most this many lines back is part of the signature
  bool needs_heading = false;
  bool takes_next_line = false;
};

/// The first pattern that matches a line decides what it is.
[[nodiscard]] std::span<const FailurePattern> failure_patterns();

}  // namespace mergebot
