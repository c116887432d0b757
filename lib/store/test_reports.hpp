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

struct TestSource {
  std::int64_t id = 0;
  int artifacts = 0;  // when it last reported in full
};

/// Adds it if it is new. See report_source().
[[nodiscard]] TestSource test_source(Db& db, RepoId repo, const WorkflowRun& run, const std::string& name);
/// Runs may be counted in any order, and more than once.
void count_trunk_test(Db& db, const WorkflowRun& run, std::int64_t source, TestId test, bool ran);
/// Says that a test which the source did not list in this run is gone from it.
void mark_source_whole(Db& db, const WorkflowRun& run, const TestSource& source);
/// Says that the run may have had any of its workflow's tests.
void mark_reports_unread(Db& db, RepoId repo, const WorkflowRun& run);
void mark_trunk_run_counted(Db& db, RepoId repo, const WorkflowRun& run, bool whole);

/// Names must outlive the reports that refer to them by more than a day.
void prune_test_reports(Db& db, RepoId repo, Instant reports_before, Instant names_before);

}  // namespace mergebot::store
