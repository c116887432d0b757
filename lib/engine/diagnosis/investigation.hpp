#pragma once

#include "engine/diagnosis/evidence.hpp"

/// Fetches what a diagnosis lacks.
namespace mergebot::engine {

struct Situation;

// The same work: for a waiting merge, and when only the CI comment or the API would show the result.
extern const TaskKind diagnose_for_merge_task;
extern const TaskKind diagnose_task;

/// Classifies the checks by what is stored, and leaves what is lacking to a task. Makes no request.
void diagnose_from_store(const Context& context, Situation& situation);

/// For a command whose answer should name every cause: reads up to `most_logs` first.
void diagnose_in_line(const Context& context, Situation& situation, int most_logs = 8);

}  // namespace mergebot::engine
