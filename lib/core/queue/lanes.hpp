#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/model/settings.hpp"
#include "core/rules/path_patterns.hpp"

namespace mergebot::queue {

/// The parts of the repository that a change can break.
struct Lanes {
  bool all = false;             // it has a path in no lane, as every path is if there are none
  std::set<std::string> names;  // empty if `all`

  [[nodiscard]] bool overlap(const Lanes& other) const;
  void add(const Lanes& more);
  bool operator==(const Lanes&) const = default;
};

/// The setting `queue.lanes`, compiled.
class LaneMap {
 public:
  explicit LaneMap(const QueueSettings& settings);

  [[nodiscard]] Lanes lanes_of(const Strings& paths) const;

 private:
  std::vector<std::pair<std::string, PathPatterns>> lanes_;
};

/// What is left of `lanes` without `others`.
[[nodiscard]] Lanes without(const Lanes& lanes, const Lanes& others, const QueueSettings& settings);

/// The names of the checks that must pass for a change in those lanes.
[[nodiscard]] Strings checks_for(const Lanes& lanes, const QueueSettings& settings);

/// Changes whenever the settings could give an entry other lanes or another priority.
[[nodiscard]] std::string sorting_key(const Settings& settings);

}  // namespace mergebot::queue
