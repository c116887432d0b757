#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace mergebot {

/// Runs blocking jobs on up to 16 threads, waits for all of them, and rethrows the exception of the first that
/// threw.
void side_by_side(const std::vector<std::function<void()>>& jobs);

/// How jobs that need nothing from one another are run.
using RunJobs = std::function<void(const std::vector<std::function<void()>>&)>;

}  // namespace mergebot
