#pragma once

#include "engine/context.hpp"

/// Keeps the default branch's history.
namespace mergebot::engine {

/// Whatever writes the history, or decides on it, takes turns here.
constexpr std::string_view trunk_lane = "trunk";

/// How far back the stable branch looks, and how much of the past a new history begins with.
constexpr int recent_trunk_commits = 100;

/// Brings the list of commits up to the stored tip.
extern const TaskKind follow_trunk_task;
/// Takes the stored CI of the commit "sha" into the history.
extern const TaskKind record_trunk_commit_task;
/// Judges the recent commits under new settings.
extern const TaskKind rejudge_trunk_task;
/// Asks the forge for the CI of the commit "sha".
extern const TaskKind look_at_trunk_commit_task;
extern const TaskKind read_trunk_logs_task;

/// The work of record_trunk_commit_task, for another task of its lane.
void record_trunk_commit(const Context& context, const Sha& sha);

/// Asks the forge, and stores the answer. Gives the default branch's own runs.
CiReport read_trunk_ci(const Context& context, const Sha& sha);

/// Of `trunk.required`; pending if nothing is required.
[[nodiscard]] Outcome required_on_trunk(const Context& context, const CiReport& own);

}  // namespace mergebot::engine
