#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/diagnosis/flakiness.hpp"
#include "core/trunk/breakage.hpp"
#include "store/idle_tests.hpp"
#include "store/quarantines.hpp"
#include "store/store.hpp"
#include "store/trunk_actions.hpp"

/// What the API and the pages show of the default branch. All of it comes from the database.
namespace mergebot::engine {

/// One job on one commit.
struct TrunkCell {
  std::optional<Outcome> outcome;  // nothing if the job did not report there
  int earlier_failures = 0;        // attempts that a later one has replaced
  std::string url;
  std::string failure;      // one line, if its log was read
  std::string earlier_url;  // of an attempt that failed
};

struct TrunkRow {
  std::string job;
  std::vector<TrunkCell> cells;  // one for each commit
};

struct BreakageView {
  Breakage breakage;
  bool counts = false;  // it makes the branch red now
};

struct TrunkView {
  std::string branch;
  bool red = false;
  bool has_results = false;
  std::optional<store::StableBranch> stable;
  int issue = 0;                        // the tracking issue, while there is one
  std::vector<TrunkCommit> commits;     // newest first
  std::vector<TrunkRow> rows;           // by name; only jobs that reported on one of those commits
  std::vector<BreakageView> breakages;  // of each job's most recent red stretch, by name
};

struct TestsView {
  Instant since;
  bool reads_reports = false;
  std::vector<FlakyTest> flaky;  // those that failed most often first; at most 1,000
  std::size_t flaky_total = 0;
  store::IdleTests idle;
  std::vector<store::Quarantine> quarantined;

  [[nodiscard]] bool is_quarantined(const FlakyTest& test) const;
};

// Both give nothing for an unknown repository.
[[nodiscard]] std::optional<TrunkView> view_trunk(store::Store& store, std::string_view repository, int most_commits,
                                                  Instant now);
[[nodiscard]] std::optional<TestsView> view_tests(store::Store& store, std::string_view repository, Instant now);

}  // namespace mergebot::engine
