#pragma once

#include <vector>

#include "core/queue/line.hpp"

/// The planner's survey of a line: what is known of each entry, and which parts of the line go on independently.
namespace mergebot::queue {

enum class Standing {
  untested,
  testing,
  good,    // in a candidate that has passed
  doomed,  // it is, or follows, the last entry of a failed candidate
  far,     // more is untested ahead of it than all slots could take
};

struct Surveyed {
  Standing standing = Standing::untested;
  Positions members;  // of its candidate, but for the good ones; not worked out for one that is doomed or far
  /// Its own or, if it has waited long enough to stay ahead of a higher one, that one.
  Priority rank = Priority::low;
};

/// Entries that are linked by their lanes. The slots are shared out between strands.
struct Strand {
  Positions entries;  // those untested or testing
  Positions running;  // candidates
  Positions failed;   // candidates that have to be split
};

struct Survey {
  std::vector<Surveyed> entries;
  std::vector<Strand> strands;  // by their first entries
  Positions passed;             // these four are candidates, as in Plan
  Positions blamed;
  Positions futile;
  int running = 0;

  [[nodiscard]] Surveyed& at(int position) { return entries.at(static_cast<std::size_t>(position - 1)); }
  [[nodiscard]] const Surveyed& at(int position) const { return entries.at(static_cast<std::size_t>(position - 1)); }
};

/// `sight` is the most untested entries that the slots could take.
[[nodiscard]] Survey survey_of(const Line& line, int sight);

}  // namespace mergebot::queue
