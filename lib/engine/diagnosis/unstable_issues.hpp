#pragma once

#include <vector>

#include "core/checks/checks.hpp"
#include "engine/context.hpp"

/// Keeps the local picture of the issues that mark a job unstable.
namespace mergebot::engine {

extern const TaskKind read_unstable_issue_task;
extern const TaskKind list_unstable_issues_task;

void hear_of_issue(const Transaction& tx, const Issue& issue);
void list_unstable_issues_if_due(const Transaction& tx);

/// Reads afresh the issues that would excuse one of these checks.
void confirm_unstable_issues(const Context& context, const std::vector<Check>& checks);

}  // namespace mergebot::engine
