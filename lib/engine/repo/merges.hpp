#pragma once

#include <optional>
#include <string>

#include "core/merge/machine.hpp"
#include "engine/repo/run.hpp"

/// Each PR's merge, which changes only through the state machine.
namespace mergebot::engine {

[[nodiscard]] std::optional<Merge> merge_of(const Repo& repo, int pull);

[[nodiscard]] Circumstances circumstances_of(const Repo& repo, const Transaction& tx, int pull);
/// Runs the state machine on the merge as it is in this transaction, and saves the new state. The caller emits the
/// effects.
[[nodiscard]] Decision transition(const Repo& repo, const Transaction& tx, int pull, const MergeEvent& event);
/// The same, and emits them.
Decision apply_event(const Repo& repo, const Transaction& tx, int pull, const MergeEvent& event);

/// Why a merge ends, in Markdown, after an error that trying again has not mended.
[[nodiscard]] std::string could_not_go_on(const std::string& error);
/// Ends the PR's merge, if it is active, and says why.
void break_merge(const Repo& repo, const Transaction& tx, int pull, const std::string& why);

/// For a task about an active merge that gives up.
template <typename Ports, typename Task>
Step give_up_merge(const Ports& ports, const Task& task, Run& run, const std::string& error) {
  return run.done([&](const Transaction& tx) { break_merge(ports.repo, tx, task.number, could_not_go_on(error)); });
}

// Something has changed that bears on the verdict of one PR, or of them all.
void reconsider(const Transaction& tx, int pull);
void reconsider_all(const Transaction& tx);

}  // namespace mergebot::engine
