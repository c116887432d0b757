#pragma once

#include <string>
#include <string_view>

#include "core/model/pull.hpp"
#include "engine/features/labels/reminding.hpp"

/// Brings a PR's or an issue's automatic labels, cc line and CI tags in step with how the forge shows it now.
namespace mergebot::engine {

struct KeepUpPull {
  static constexpr Kind kind{.name = "pull_labels", .lane = labels_lane};
  int number = 0;
};

struct KeepUpIssue {
  static constexpr Kind kind{.name = "issue_labels", .lane = labels_lane};
  int number = 0;
};

// While the bot only observes, these do nothing, rather than wait: they would all run at once afterwards.
Step keep_up_pull(const FactPorts& ports, const KeepUpPull& task, Run& run);
Step keep_up_issue(const FactPorts& ports, const KeepUpIssue& task, Run& run);

/// Of all that the upkeep goes by, reviews aside.
[[nodiscard]] std::string labelling_digest(const Pull& pull);

}  // namespace mergebot::engine
