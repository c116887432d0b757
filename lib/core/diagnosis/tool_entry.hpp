#pragma once

#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

/// What is known of the tools that write logs: the files in tools/, whose form docs/architecture.md describes.
namespace mergebot {

/// What a line of a log proves. Those up to `crash_site` name a failure, and those up to `aside` give a signature.
enum class LineRole {
  test,         // names a test that failed
  diagnostic,   // a compiler's or a linter's finding
  error,        // another specific failure, in free text
  crash_site,   // says where a crash happened
  crash,        // after it the rest did not run, so it needs its site
  detail,       // tells two failures apart and may be one of its own, but is no evidence alone
  aside,        // the same, about a failure that another line names
  count,        // the tool's own number of failures: the sum of the groups
  cut_short,    // the rest did not run
  runner_lost,  // the same, through no fault of the code
  exit,         // the step failed, and should have said why
  generic,      // may be shown, and proves nothing
  noise,        // only looks like a failure
  annotation,   // an error in a check's output, and nothing in a log
  rethrow,      // the next exception is the one to show
  context,      // at most a heading, and leaves the line to other tools too
  prefix,       // what a wrapper put before another tool's line
  echo,         // a command that is about to run
  step,         // another step begins
};

/// Which line is shown, the best first.
enum class LineRank {
  own,
  job_ended,
  test,
  test_progress,
  compiler,
  crash,
  linter,
  build_step,
  exception,
  tool,
  reported,
  hint,
  cancelled,
  exit_code,  // the CI's own word that the step has ended in failure
  never,
};

struct LineRule {
  static constexpr int any_distance = std::numeric_limits<int>::max();

  LineRole role = LineRole::context;
  LineRank rank = LineRank::never;
  /// RE2, on bytes, from the end of the indentation. Its groups are the signature; without any, the whole line is.
  std::string regex;
  int reach = 0;  // the tool's heading, if at most this many lines back, is part of the signature
  bool needs_heading = false;
  bool heading = false;  // later lines may stand under this one
  bool closes = false;   // none stands under the heading after this one
  bool begins = false;   // shows that the tool is running
  bool inside = false;   // applies only while it is
  bool flush = false;
  bool indented = false;
  bool repeats = false;  // the same line twice is one failure
  bool again = false;    // another name for failures that the tool's other rules name better
  bool tells = false;    // though generic, its groups tell two failures apart
  bool wraps = false;    // something failed inside, which a line next to this one must name
};

struct ToolEntry {
  std::string name;
  int order = 0;     // entries of a lower order are asked first
  Strings commands;  // RE2, anywhere in a command that runs the tool
  std::vector<LineRule> rules;
};

/// Throws std::invalid_argument, which names the entry and the line.
[[nodiscard]] ToolEntry parse_tool_entry(std::string_view name, std::string_view text);

/// The entries that were compiled in, in their order.
[[nodiscard]] const std::vector<ToolEntry>& tool_entries();

}  // namespace mergebot
