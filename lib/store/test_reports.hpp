#pragma once

#include "core/model/ci.hpp"
#include "core/signal/test_results.hpp"
#include "forge/forge.hpp"
#include "store/db.hpp"

namespace mergebot::store {

/// Gives the name a number if it has none, and keeps it from being pruned.
[[nodiscard]] TestId test_id(Db& db, RepoId repo, const std::string& name, Instant now);
[[nodiscard]] std::string test_name(Db& db, TestId test);

struct TestArtifact {
  std::string problem;  // why it could not be read
  std::string results;  // see pack_results()
};

[[nodiscard]] std::optional<TestArtifact> test_artifact(Db& db, RepoId repo, std::int64_t artifact);
void save_test_artifact(Db& db, RepoId repo, std::int64_t artifact, const TestArtifact& read, Instant now);

[[nodiscard]] std::optional<std::vector<forge::Artifact>> run_artifacts(Db& db, RepoId repo, const WorkflowRun& run);
void save_run_artifacts(Db& db, RepoId repo, const WorkflowRun& run, const std::vector<forge::Artifact>& artifacts,
                        Instant now);

/// The newest run of the branch itself (not of a PR) that finished since `since` and has not been counted.
[[nodiscard]] std::optional<WorkflowRun> uncounted_trunk_run(Db& db, RepoId repo, std::string_view branch,
                                                             Instant since);
/// Runs may be counted in any order, and more than once.
void count_trunk_test(Db& db, const WorkflowRun& run, TestId test, bool ran);
void mark_trunk_run_counted(Db& db, RepoId repo, const WorkflowRun& run, bool whole);

/// Names must outlive the reports that refer to them by more than a day.
void prune_test_reports(Db& db, RepoId repo, Instant reports_before, Instant names_before);

}  // namespace mergebot::store
