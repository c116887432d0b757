#pragma once

#include <string>

#include "engine/context.hpp"
#include "store/reverts.hpp"

/// Learns which reverts have reached their branch, and does what follows from that.
namespace mergebot::engine {

/// Runs settle_reverts() and, for a number other than 0, follow_revert_pull().
extern const TaskKind settle_reverts_task;
/// Reopens a reverted PR if the forge allows it, and tells its author.
extern const TaskKind reopen_reverted_task;

/// Records that the revert happened. Once only, however often it is called.
void record_revert(const Context& context, const Transaction& tx, const store::Revert& revert);

// These two run in the branch's lane.
/// Looks at the branch to learn which of the pushes in doubt happened.
void settle_reverts(const Context& context, const std::string& branch);
/// If this PR of the bot's has landed, records the reverts that it held.
void follow_revert_pull(const Context& context, int number);

}  // namespace mergebot::engine
