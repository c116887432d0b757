#include "core/queue/lanes.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace mergebot::queue {

bool Lanes::overlap(const Lanes& other) const {
  if (all) return other.all || !other.names.empty();
  return std::ranges::any_of(names, [&](const std::string& name) { return other.all || other.names.contains(name); });
}

void Lanes::add(const Lanes& more) {
  all = all || more.all;
  names.insert(more.names.begin(), more.names.end());
  if (all) names.clear();
}

LaneMap::LaneMap(const QueueSettings& settings) {
  lanes_.reserve(settings.lanes.size());
  for (const auto& [name, lane] : settings.lanes) lanes_.emplace_back(name, PathPatterns(lane.paths));
}

Lanes LaneMap::lanes_of(const Strings& paths) const {
  Lanes touched;
  for (const auto& path : paths) {
    bool in_a_lane = false;
    for (const auto& [name, patterns] : lanes_) {
      if (!patterns.covers(path)) continue;
      in_a_lane = true;
      touched.names.insert(name);
    }
    if (!in_a_lane) return {.all = true};
  }
  return touched;
}

Lanes without(const Lanes& lanes, const Lanes& others, const QueueSettings& settings) {
  Lanes left;
  for (const auto& [name, lane] : settings.lanes) {
    if (const Lanes one{.names = {name}}; lanes.overlap(one) && !others.overlap(one)) left.add(one);
  }
  return left;
}

Strings checks_for(const Lanes& lanes, const QueueSettings& settings) {
  std::set<std::string> names;
  if (lanes.all) names.insert(settings.checks.begin(), settings.checks.end());
  for (const auto& [name, lane] : settings.lanes) {
    const auto& checks = lane.checks.empty() ? settings.checks : lane.checks;
    if (lanes.all || lanes.names.contains(name)) names.insert(checks.begin(), checks.end());
  }
  return {names.begin(), names.end()};
}

std::string sorting_key(const Settings& settings) {
  std::string key;
  for (const auto& [name, lane] : settings.queue.lanes) key += fmt::format("{}\t{}\n", name, join(lane.paths, "\t"));
  for (const auto& [label, priority] : settings.queue.priority_labels) {
    key += fmt::format("{}={}\t{}\n", label, name_of(priority), join(settings.permissions.priority, "\t"));
  }
  return key;
}

}  // namespace mergebot::queue
