#pragma once

#include "store/db.hpp"

namespace mergebot::store {

/// A test that reports of the default branch name, but that no job there has run lately.
struct IdleTest {
  std::string name;
  std::string workflow;   // the file of the workflow that last listed it
  bool vanished = false;  // no longer in any report; otherwise it is skipped wherever it is listed
  Instant last_listed_at;
  std::optional<Instant> last_run_at;
};

struct IdleTests {
  std::vector<IdleTest> tests;  // by name
  std::int64_t total = 0;       // may be more than are listed
};

/// Up to `most` of the tests that have not run since `since`. A test counts as vanished only if its workflow has
/// reported in full since then, so a quiet branch lists nothing.
[[nodiscard]] IdleTests idle_tests(Db& db, RepoId repo, Instant since, int most = 1000);

}  // namespace mergebot::store
