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

void add_queue_entry(Db& db, RepoId repo, const std::string& branch, const queue::Entry& entry);
void remove_queue_entry(Db& db, RepoId repo, int pull);
/// Counts a change for each entry that holds the PR. Returns their branches.
Strings note_queued_change(Db& db, RepoId repo, int pull);
void note_change_for_all(Db& db, RepoId repo, const std::string& branch);

// These do nothing if that merge has left the queue.
/// Its PRs, priority, lanes and fixes. Changes that came after `entry` was read stay counted.
void save_sorting(Db& db, RepoId repo, const queue::Entry& entry);
void save_hold(Db& db, RepoId repo, const queue::Entry& entry, const std::optional<queue::Hold>& hold);
void save_place(Db& db, RepoId repo, const queue::Entry& entry);
[[nodiscard]] std::optional<QueuePlace> queue_place(Db& db, RepoId repo, int pull);

}  // namespace mergebot::store
