#pragma once

#include "engine/features/diagnosis/ports.hpp"

/// Keeps the local picture of the issues that mark a job unstable or quarantine a test.
namespace mergebot::engine {

[[nodiscard]] Duties<DiagnosisPorts> issue_mark_duties();

void hear_of_issue(const Transaction& tx, const Issue& issue);
void list_marking_issues_when_due(const Transaction& tx);

}  // namespace mergebot::engine
