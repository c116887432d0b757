#pragma once

#include "core/model/pull.hpp"
#include "engine/transaction.hpp"

/// Keeps each open PR's CI comment and check up to date.
namespace mergebot::engine {

/// Makes no request for a PR that has nothing to report, until its runs have finished.
extern const TaskKind report_ci_task;
/// For `drci`: reads afresh, and writes the comment at once, whatever there is to say.
extern const TaskKind refresh_ci_report_task;

void schedule_ci_report(const Transaction& tx, int pull);
/// For news that bears on every PR.
void schedule_ci_reports(const Transaction& tx);
/// The classes of this head's failures have changed.
void tell_of_diagnosis(const Transaction& tx, int pull, const Sha& head);

}  // namespace mergebot::engine
