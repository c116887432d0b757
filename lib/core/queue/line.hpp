#pragma once

#include <string_view>
#include <vector>

#include "core/model/priority.hpp"
#include "core/queue/pace.hpp"

/// One branch's queue as the planner sees it: a line of entries on the tip, known by their positions from 1.
///
/// An entry is a PR, or a stack that lands whole. It *follows* the entries ahead of it with which it shares a lane,
/// and all that those follow. A candidate is the tip with one entry and all that it follows, so that entry names it.
namespace mergebot::queue {

/// Ascending.
using Positions = std::vector<int>;

enum class Result { running, passed, failed };

[[nodiscard]] std::string_view name_of(Result result);

struct LineEntry {
  int pulls = 1;
  std::vector<int> lanes{0};  // at least one, each below `Line::lanes`
  Priority priority = Priority::normal;
};

struct Candidate {
  int last = 0;
  Result result = Result::running;
};

struct Line {
  std::vector<LineEntry> entries;
  std::vector<Candidate> candidates;  // by their last entries
  double failure_rate = first_failure_rate;
  int lanes = 1;
  int slots_in_other_use = 0;
};

/// The entries of the candidate that ends in `last`.
[[nodiscard]] Positions members_of(const Line& line, int last);

}  // namespace mergebot::queue
