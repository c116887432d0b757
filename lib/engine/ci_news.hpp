#pragma once

#include "core/model/ci.hpp"
#include "engine/transaction.hpp"

namespace mergebot::engine {

/// Passes on the routine news of one commit's jobs, all together.
extern const TaskKind ci_news_task;

/// Each stores what it is given, and tells merges and features if that was news.
void record_ci(const Transaction& tx, const WorkflowRun& run);
void record_ci(const Transaction& tx, const CheckRun& check);
void record_ci(const Transaction& tx, const CommitStatus& status);
void record_ci(const Transaction& tx, const Sha& head, const CiReport& report);

}  // namespace mergebot::engine
