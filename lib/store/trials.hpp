#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/queue/records.hpp"
#include "store/db.hpp"

/// The commits that the queue and `try` put under test.
namespace mergebot::store {

void add_trial(Db& db, RepoId repo, const std::string& branch, const queue::Trial& trial);
/// All but what it is made of.
void update_trial(Db& db, RepoId repo, const queue::Trial& trial);
/// Dropped ones too.
[[nodiscard]] bool has_trial(Db& db, RepoId repo, const Sha& commit);

/// The candidates and controls that have not been dropped, oldest first.
[[nodiscard]] std::vector<queue::Trial> trials_of(Db& db, RepoId repo, const std::string& branch);
/// The branches with a queue that waits on this commit's checks.
[[nodiscard]] Strings queues_watching(Db& db, RepoId repo, const Sha& commit);

struct TryRun {
  std::string branch;
  queue::Trial trial;

  [[nodiscard]] int pull() const { return trial.steps.back().entry; }
};
/// Those under way.
[[nodiscard]] std::vector<TryRun> try_runs(Db& db, RepoId repo);
[[nodiscard]] std::optional<int> pull_tried_as(Db& db, RepoId repo, const Sha& commit);

void drop_trial(Db& db, RepoId repo, const Sha& commit, Instant now);
void forget_trials_dropped_before(Db& db, RepoId repo, Instant time);

/// A finished trial whose CI may still run, or whose branch may still exist.
struct Sweep {
  Sha commit;
  std::string ci_branch;
  int owed = 0;
};
/// False unless the commit is a trial with a branch that has failed or been dropped.
bool owe_sweep(Db& db, RepoId repo, const Sha& commit);
[[nodiscard]] std::vector<Sweep> sweeps_owed(Db& db, RepoId repo);
/// What has become owed since `done` was read stays owed.
void finish_sweep(Db& db, RepoId repo, const Sweep& done);

}  // namespace mergebot::store
