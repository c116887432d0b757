#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "core/diagnosis/identity.hpp"
#include "core/diagnosis/line_matcher.hpp"

namespace mergebot {

/// A line, and what it turned out to be.
struct JudgedLine {
  const KnownRule* rule = nullptr;  // null if it is an own pattern's, or only flagged
  LineRole role = LineRole::context;
  std::string_view text;
  std::string_view scope;  // the package and the heading that it stands under
  std::int64_t number = 0;
};

/// The failures that one step names, checked against what its tools say there are.
class StepFailures {
 public:
  void take(const JudgedLine& line);

  [[nodiscard]] bool names_any() const { return named_lines_ > 0 || named_exactly_; }
  /// Tests and diagnostics come from a tool whose every failure has that form. Other errors may be mere output.
  [[nodiscard]] bool names_any_exactly() const { return named_exactly_; }
  /// False if a tool counted more than it named, a wrapper hides its failure, or a crash has no site.
  [[nodiscard]] bool whole() const;
  [[nodiscard]] bool only_tests() const;

  void add_to(Identity& identity) const;

 private:
  struct Finding {
    LineRole role = LineRole::aside;
    const KnownRule* rule = nullptr;
    /// A tool may name one failure in two forms, so the form that is most frequent gives the number.
    std::map<const KnownRule*, std::int64_t> times_by_rule;
    std::int64_t loose_since = 0;  // its first line that is not part of a failing test's report

    [[nodiscard]] std::int64_t times() const;
  };

  struct ToolTally {
    std::int64_t claimed = 0;
    std::int64_t report_since = 0;
    std::int64_t named_at_last_wrapper = 0;
    bool wrapper_unexplained = false;
  };

  /// False if it is a line that adds nothing to an earlier one.
  bool record(const JudgedLine& line);
  void end_report(ToolTally& tool, bool counted);
  void note_wrapper(ToolTally& tool);
  [[nodiscard]] std::int64_t named_by(std::size_t tool, bool again) const;

  std::map<std::string, Finding> findings_;
  std::unordered_map<std::size_t, Finding*> finding_of_line_;  // by hash: spares taking a line apart again
  std::map<std::size_t, ToolTally> tools_;
  std::int64_t named_lines_ = 0;
  std::int64_t crashed_at_ = 0;
  bool named_exactly_ = false;
  bool overflowed_ = false;
  bool hidden_ = false;
  bool crash_located_ = false;
};

}  // namespace mergebot
