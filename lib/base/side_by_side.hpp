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

/// While one lives, side_by_side() on its thread starts no others and runs the jobs in order, so that a run can be
/// repeated exactly.
class JobsInOrder {
 public:
  JobsInOrder();
  ~JobsInOrder();
  JobsInOrder(const JobsInOrder&) = delete;
  JobsInOrder& operator=(const JobsInOrder&) = delete;

 private:
  std::size_t former_limit_;
};

}  // namespace mergebot
