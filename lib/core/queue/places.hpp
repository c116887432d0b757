#pragma once

#include <vector>

#include "core/queue/lineup.hpp"

/// Where each entry stands, and when it should land.
namespace mergebot::queue {

/// In the order of Lineup::everybody().
[[nodiscard]] std::vector<QueuePlace> places_in(const Lineup& lineup, const Settings& settings, Instant now);

/// Whether the merge's comment, which last told of `entry.place`, is so far off that it is worth one of the few edits
/// that a forge allows.
[[nodiscard]] bool worth_telling(const Entry& entry, const QueuePlace& place, Instant now);

}  // namespace mergebot::queue
