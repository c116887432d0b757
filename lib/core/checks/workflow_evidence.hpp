#pragma once

#include <vector>

#include "core/checks/pull_history.hpp"
#include "core/checks/run_results.hpp"

namespace mergebot {

/// What the runs of one workflow file for one event say, job by job. `runs` is oldest first, and not empty.
/// Without a `history` the commit is judged for itself, as a queue's candidate is.
[[nodiscard]] std::vector<Check> weigh_runs(const std::vector<const RunResults*>& runs, const PullHistory* history);

/// Those checks of a run that a step of some other run must have made, and that have not passed.
[[nodiscard]] std::vector<Check> stray_checks(const RunResults& results);

}  // namespace mergebot
