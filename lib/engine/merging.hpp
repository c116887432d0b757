#pragma once

#include "core/merge/machine.hpp"
#include "engine/context.hpp"

/// Feeds the merge state machine while a merge waits.
namespace mergebot::engine {

/// Judges a waiting merge on what is remembered, at no cost in requests, or afresh if that is out of date.
extern const TaskKind advance_task;
/// Judges it afresh.
extern const TaskKind recheck_task;

[[nodiscard]] std::optional<Merge> merge_of(const Context& context, int pull);

[[nodiscard]] Circumstances circumstances_of(const Context& context, const Transaction& tx, int pull);

/// Runs the state machine on the merge as it is in this transaction, and saves the new state. The caller emits the
/// effects.
[[nodiscard]] Decision transition(const Context& context, const Transaction& tx, int pull, const MergeEvent& event);
/// The same, and emits them.
Decision apply_event(const Context& context, const Transaction& tx, int pull, const MergeEvent& event);

/// Why a merge ends, in Markdown, after an error that trying again will not mend.
[[nodiscard]] std::string could_not_go_on(const std::string& error);
/// For a task about an active merge that fails for good: ends the merge, and says why.
void give_up_merge(Context& context, const std::string& error);

// Something has changed that bears on the verdict of one PR, or of them all.
void reconsider(const Transaction& tx, int pull);
void reconsider_all(const Transaction& tx);

}  // namespace mergebot::engine
