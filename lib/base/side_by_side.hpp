#pragma once

#include <functional>
#include <vector>

namespace mergebot {

/// Runs blocking jobs on up to 16 threads, waits for all of them, and rethrows the exception of the first that
/// threw.
void side_by_side(const std::vector<std::function<void()>>& jobs);

}  // namespace mergebot
