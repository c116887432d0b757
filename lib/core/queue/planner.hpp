#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/model/settings.hpp"

/// Decides what one branch's queue tests, lands and blames. docs/queue.md has the reasoning.
///
/// The queue is a line of entries on the branch's tip. An entry is a PR, or a stack that lands whole. A candidate is
/// the tip with the first so many entries on it, so its length names it.
namespace mergebot::queue {

enum class Result { running, passed, failed };

[[nodiscard]] std::string_view name_of(Result result);

struct Candidate {
  int length = 0;
  Result result = Result::running;
};

/// What a queue assumes until it has seen better.
constexpr double first_failure_rate = 0.05;

struct Line {
  std::vector<int> entries;           // how many PRs each holds
  std::vector<Candidate> candidates;  // the shortest first
  double failure_rate = first_failure_rate;
};

/// All numbers are lengths in the line as it was given.
struct Plan {
  int land = 0;   // the longest candidate that has passed
  int blame = 0;  // a failed candidate that adds one entry, its last, to the tip or to a candidate that passed
  std::vector<int> drop;
  std::vector<int> start;

  bool operator==(const Plan&) const = default;
};

[[nodiscard]] Plan plan(const Line& line, const QueueSettings& settings);

/// How a long line is best dealt out to the slots.
struct Pace {
  int batch = 1;         // the most entries that one candidate adds
  int reach = 1;         // entries under test at once
  double per_round = 1;  // entries that land or leave, on average, in the time of one CI run
};

[[nodiscard]] Pace pace_for(double failure_rate, const QueueSettings& settings);

/// The failure rate once one more entry has landed or been blamed.
[[nodiscard]] double next_failure_rate(double rate, bool blamed);

}  // namespace mergebot::queue
