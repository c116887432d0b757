#pragma once

#include "core/model/settings.hpp"
#include "core/queue/line.hpp"

/// Decides what one branch's queue tests, lands and blames. docs/queue.md has the reasoning.
namespace mergebot::queue {

/// Candidates, each named by its last entry.
struct Plan {
  Positions land;   // those that have passed, unless a longer one that has passed holds them
  Positions blame;  // failed ones in which all but the last entry have passed
  Positions drop;   // those that hold a failed one, or must give up their slots
  Positions start;

  bool operator==(const Plan&) const = default;
};

[[nodiscard]] Plan plan(const Line& line, const QueueSettings& settings);

}  // namespace mergebot::queue
