#pragma once

#include <string_view>

#include "engine/tasks/task.hpp"

/// The lanes that several parts of the engine share.
namespace mergebot::engine {

constexpr Lane pull_lane{"pull"};                // decisions about one PR or issue
constexpr Lane outbox_lane{"outbox"};            // what is written on it
constexpr Lane branch_lane{"branch", "branch"};  // whatever moves the branch

// What is written on one PR keeps its order within each of these, even while something fails.
constexpr std::string_view comments_thread = "comments";
constexpr std::string_view labels_thread = "labels";
constexpr std::string_view state_thread = "state";

}  // namespace mergebot::engine
