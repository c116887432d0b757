#pragma once

#include "core/model/pull.hpp"
#include "engine/facts/ports.hpp"
#include "engine/repo/run.hpp"

namespace mergebot::engine {

constexpr Lane labels_lane{"labels"};

/// Asks the author of a PR that has landed for its missing labels, once.
struct RemindOfLabels {
  static constexpr Kind kind{.name = "label_reminder", .lane = labels_lane};
  int number = 0;
  std::string landed_by;  // empty if it was merged on the forge, where it may have gone to any branch
  void fields(auto& each) { each("landed_by", landed_by); }
};

Step remind_of_labels(const FactPorts& ports, const RemindOfLabels& task, Run& run);

/// Remembers whether the PR is open, and schedules the reminder if this is the first that is seen of its merge.
void note_pull_for_labels(const Transaction& tx, const Pull& pull);

}  // namespace mergebot::engine
