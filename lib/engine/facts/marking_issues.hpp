#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/facts/ports.hpp"

/// Keeps the local picture of the issues that mark a job unstable or quarantine a test.
namespace mergebot::engine {

/// What an issue marks, if its author may.
struct IssueMark {
  std::optional<std::string> job;
  std::optional<std::string> test;
};

using IssueMarks = std::map<int, IssueMark>;  // by issue

[[nodiscard]] IssueMark mark_of(const FactPorts& ports, const Issue& issue);
[[nodiscard]] IssueMark mark_of(const FactPorts& ports, int issue);
/// The issues that are known to mark something, each with an empty mark.
[[nodiscard]] IssueMarks marking_issues(store::Db& db, store::RepoId repo);
void save_issue_marks(const Transaction& tx, const IssueMarks& marks);

/// Reads afresh the issues that would excuse one of the checks of `head`.
void confirm_marking_issues(const FactPorts& ports, const Sha& head, const std::vector<Check>& checks);

}  // namespace mergebot::engine
