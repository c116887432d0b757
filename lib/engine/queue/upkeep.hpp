#pragma once

#include <vector>

#include "engine/transaction.hpp"

/// The queue's chores. None of them holds up a landing.
namespace mergebot::engine {

/// Reads the CI of candidates that have gone quiet, in case webhooks were lost.
extern const TaskKind queue_poll_task;
/// Cancels the CI of finished candidates, and deletes their branches.
extern const TaskKind queue_sweep_task;
/// Asks for another sweep of the candidate in the field "commit", if it has been dropped.
extern const TaskKind queue_late_sweep_task;
/// Writes a merge's place into its `Merge started` comment.
extern const TaskKind queue_comment_task;

/// Does nothing unless the commit is a finished candidate.
void ask_for_sweep(const Transaction& tx, const Sha& commit);

/// When each thing in the report started or last changed.
[[nodiscard]] std::vector<Instant> times_of_news(const CiReport& report);

}  // namespace mergebot::engine
