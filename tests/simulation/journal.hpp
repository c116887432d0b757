#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "base/clock.hpp"

namespace mergebot::simulation {

using Totals = std::map<std::string_view, std::int64_t>;

/// What happened in one run: counts always, and a timeline on request.
class Journal {
 public:
  Journal(const Clock& clock, bool with_timeline) : clock_(clock), began_(clock.now()), with_timeline_(with_timeline) {}

  template <typename... Values>
  void note(fmt::format_string<Values...> pattern, Values&&... values) {
    if (with_timeline_) add_line(fmt::format(pattern, std::forward<Values>(values)...));
  }

  /// `what` is a literal.
  void count(std::string_view what) { ++totals[what]; }

  /// Only the first counts: the rest may follow from it.
  void fail(const std::string& why) {
    if (why.empty() || !failure.empty()) return;
    failure = why;
    note("BROKEN: {}", why);
  }

  Totals totals;
  std::string timeline;
  std::string failure;
  std::size_t depth = 0;  // how many tasks are running

 private:
  void add_line(const std::string& text) {
    const auto seconds = std::chrono::duration<double>(clock_.now() - began_).count();
    timeline += fmt::format("{:8.2f} {}{}\n", seconds, std::string(2 * depth, ' '), text);
  }

  const Clock& clock_;
  Instant began_;
  bool with_timeline_;
};

}  // namespace mergebot::simulation
