#pragma once

#include <string>
#include <string_view>

#include "core/model/pull.hpp"
#include "engine/transaction.hpp"

/// Brings a PR's or an issue's automatic labels, cc line and CI tags in step with how the forge shows it now.
namespace mergebot::engine {

constexpr std::string_view labels_lane = "labels";

// While the bot only observes, these do nothing, rather than wait: they would all run at once afterwards.
extern const TaskKind pull_labels_task;
extern const TaskKind issue_labels_task;

/// Of all that the upkeep goes by, reviews aside.
[[nodiscard]] std::string labelling_digest(const Pull& pull);

}  // namespace mergebot::engine
