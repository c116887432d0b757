#include "engine/facts/marking_issues.hpp"

#include <algorithm>
#include <map>

#include "engine/facts/evidence.hpp"
#include "engine/facts/job_failures.hpp"
#include "engine/repo/merges.hpp"
#include "store/quarantines.hpp"

namespace mergebot::engine {

IssueMark mark_of(const FactPorts& ports, const Issue& issue) {
  IssueMark mark{job_called_unstable(issue), test_called_disabled(issue)};
  return (mark.job || mark.test) && ports.members.role_of(issue.author) >= Role::write ? mark : IssueMark{};
}

IssueMark mark_of(const FactPorts& ports, int issue) {
  try {
    return mark_of(ports, ports.issues.issue(issue));
  } catch (const forge::Refused&) {
    return {};  // deleted, or moved out of reach
  }
}

IssueMarks marking_issues(store::Db& db, store::RepoId repo) {
  IssueMarks marks;
  for (const auto& mark : store::unstable_issues(db, repo)) marks.try_emplace(mark.issue);
  for (const auto& mark : store::quarantine_marks(db, repo, {})) marks.try_emplace(mark.issue);
  return marks;
}

void save_issue_marks(const Transaction& tx, const IssueMarks& marks) {
  bool changed = false;
  for (const auto& [issue, mark] : marks) {
    changed |= store::set_unstable_issue(tx.db, tx.repo, issue, mark.job);
    changed |= store::set_quarantine_issue(tx.db, tx.repo, issue, mark.test, tx.now);
  }
  if (!changed) return;
  reconsider_all(tx);
  tx.announce(ExcusesChanged{});
}

void confirm_marking_issues(const FactPorts& ports, const Sha& head, const std::vector<Check>& checks) {
  const auto& repo = ports.repo;
  IssueMarks marks;
  repo.read([&](store::Db& db) {
    for (const auto& mark : store::unstable_issues(db, repo.id)) {
      const std::vector alone{mark};
      const auto relies_on_it = [&](const Check& check) {
        return !passed(check) && unstable_mark_of(check, alone) != nullptr;
      };
      if (std::ranges::any_of(checks, relies_on_it)) marks.try_emplace(mark.issue);
    }
    if (std::ranges::none_of(checks, failed)) return;
    const auto quarantined = store::quarantine_marks(db, repo.id, repo.settings().ci);
    for (const auto& check : checks) {
      if (quarantined.empty() || !failed(check)) continue;
      const auto failures = known_failures(db, repo.id, repo.settings(), head, check);
      for (const auto& mark : marks_covering(failures.value_or(JobFailures{}), quarantined)) {
        if (mark.issue != 0) marks.try_emplace(mark.issue);
      }
    }
  });
  if (marks.empty()) return;
  std::vector<std::function<void()>> reads;
  reads.reserve(marks.size());
  for (auto& entry : marks) reads.emplace_back([&] { entry.second = mark_of(ports, entry.first); });
  ports.run_jobs(reads);
  repo.write([&](const Transaction& tx) { save_issue_marks(tx, marks); });
}

}  // namespace mergebot::engine
