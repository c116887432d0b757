#include "simulation/queue_lanes.hpp"

#include <string>

namespace mergebot::simulation {
namespace {

/// A bit for each lane.
unsigned lanes_touched_by(const Strings& paths) {
  unsigned lanes = 0;
  for (const auto& path : paths) lanes |= path.starts_with("pull-") ? 1U << (std::stoul(path.substr(5)) % 2) : 3U;
  return lanes;
}

}  // namespace

bool same_in_lanes_of(const Strings& changed, const History& history, const git::Id& one, const git::Id& other) {
  return (lanes_touched_by(changed) & lanes_touched_by(history.changed_paths(one, other))) == 0;
}

}  // namespace mergebot::simulation
