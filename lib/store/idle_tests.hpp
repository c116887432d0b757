#pragma once

#include "store/db.hpp"

namespace mergebot::store {

/// A test that reports of the default branch name, but that no job there runs.
struct IdleTest {
  enum class Why { skipped, vanished, stopped };

  std::string name;
  std::string workflow;  // the file of the workflow that last listed it
  Why why = Why::skipped;
  Instant last_listed_at;
  std::optional<Instant> last_run_at;
};

struct IdleTests {
  std::vector<IdleTest> tests;  // by name
  std::int64_t total = 0;       // may be more than are listed
};

[[nodiscard]] std::string_view name_of(IdleTest::Why why);

/// Up to `most` of the tests that each of their jobs last skipped or left out, or whose job has not reported since
/// `since`. On a branch that has been quiet for that long, no job has stopped.
[[nodiscard]] IdleTests idle_tests(Db& db, RepoId repo, Instant since, int most = 1000);

}  // namespace mergebot::store
