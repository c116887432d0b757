#pragma once

#include "core/model/ci.hpp"
#include "store/db.hpp"

/// The local picture of CI. Results come in any order, so each of these keeps the later state. True if it was news.
namespace mergebot::store {

bool note_ci(Db& db, RepoId repo, const WorkflowRun& run);
bool note_ci(Db& db, RepoId repo, const CheckRun& check);
bool note_ci(Db& db, RepoId repo, const CommitStatus& status);
bool note_ci(Db& db, RepoId repo, const CiReport& report);

/// The jobs of one workflow run.
struct Suite {
  RepoId repo = 0;
  Sha head;
  std::int64_t id = 0;
};

/// Saves it without adding it to the picture. There each commit's jobs are on a page of their own, and here all share
/// one, so far less is written.
void set_aside(Db& db, RepoId repo, const CheckRun& job);
/// Adds them to the picture in their order, and says whose they were.
[[nodiscard]] std::vector<Suite> note_jobs_set_aside(Db& db);

[[nodiscard]] CiReport ci_report(Db& db, RepoId repo, const Sha& head);

[[nodiscard]] bool has_ci(Db& db, RepoId repo, const Sha& head);
/// The ids of the unfinished runs, if any check of the commit has started or ended since then.
[[nodiscard]] std::vector<std::int64_t> lively_runs(Db& db, RepoId repo, const Sha& head, Instant news_since);
/// A workflow is still running, and nothing has gone wrong so far. Far cheaper than reading the report.
[[nodiscard]] bool runs_without_failure(Db& db, RepoId repo, const Sha& head);
[[nodiscard]] bool run_is_pending(Db& db, const Suite& suite);

/// Commits with no news since `before` that are neither an open PR's head nor in the default branch's history.
[[nodiscard]] std::vector<Sha> unused_ci_heads(Db& db, RepoId repo, Instant before);
void forget_ci(Db& db, RepoId repo, const Sha& head);

}  // namespace mergebot::store
