#pragma once

#include "core/queue/lineup.hpp"
#include "store/db.hpp"

namespace mergebot::store {

/// A new one if the branch has had none.
[[nodiscard]] queue::Queue queue_of(Db& db, RepoId repo, const std::string& branch);
void save_queue(Db& db, RepoId repo, const queue::Queue& saved);
/// The branches whose queues hold an entry or a candidate, by name.
[[nodiscard]] Strings busy_queues(Db& db, RepoId repo);
[[nodiscard]] queue::Lineup lineup_of(Db& db, RepoId repo, const std::string& branch);

/// At the back.
void add_queue_entry(Db& db, RepoId repo, const std::string& branch, const queue::Entry& entry);
/// Does nothing if that merge has left the queue.
void update_queue_entry(Db& db, RepoId repo, const queue::Entry& entry);
void forget_queue_build(Db& db, RepoId repo, int pull);
void remove_queue_entry(Db& db, RepoId repo, int pull);
[[nodiscard]] std::optional<QueuePlace> queue_place(Db& db, RepoId repo, int pull);

void save_trial(Db& db, RepoId repo, const std::string& branch, const queue::Trial& trial);
/// Dropped ones too.
[[nodiscard]] bool has_trial(Db& db, RepoId repo, const Sha& commit);
/// The branches with a candidate for which this commit's checks count.
[[nodiscard]] Strings queues_testing(Db& db, RepoId repo, const Sha& commit);
void drop_trial(Db& db, RepoId repo, const Sha& commit, Instant now);
void forget_trials_dropped_before(Db& db, RepoId repo, Instant time);

/// A finished candidate whose CI may still run, or whose branch may still exist.
struct Sweep {
  Sha commit;
  std::string ci_branch;
  int owed = 0;
};
/// False unless the commit is a candidate with a branch that has failed or been dropped.
bool owe_sweep(Db& db, RepoId repo, const Sha& commit);
[[nodiscard]] std::vector<Sweep> sweeps_owed(Db& db, RepoId repo);
/// What has become owed since `done` was read stays owed.
void finish_sweep(Db& db, RepoId repo, const Sweep& done);

}  // namespace mergebot::store
