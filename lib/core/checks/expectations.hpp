#pragma once

#include <vector>

#include "core/checks/pull_history.hpp"

namespace mergebot {

/// The CI that has yet to start for this PR, given the `runs` of its head and the checks that came of them: workflows
/// whose files say that they run for it and, where no file tells, what ran on its last head.
[[nodiscard]] std::vector<Check> still_to_start(const PullHistory& history, const std::vector<WorkflowRun>& runs,
                                                const std::vector<Check>& checks, Instant now);

}  // namespace mergebot
