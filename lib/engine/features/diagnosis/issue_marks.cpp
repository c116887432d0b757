#include "engine/features/diagnosis/issue_marks.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "engine/facts/marking_issues.hpp"

namespace mergebot::engine {
namespace {

/// Listing costs a request for every hundred open issues and PRs, so the more there are, the rarer it is.
constexpr Duration listing_delay_for_each_item = std::chrono::seconds(3);
constexpr Duration longest_listing_delay = std::chrono::hours(6);

/// One lane for both, so that an older answer never replaces a newer one.
constexpr Lane marks_lane{"unstable"};

struct ReadMarkingIssue {
  static constexpr Kind kind{.name = "read_unstable_issue", .lane = marks_lane};
  int issue = 0;
  void fields(auto& each) { each("issue", issue); }
};

struct ListMarkingIssues {
  static constexpr Kind kind{.name = "list_unstable_issues", .lane = marks_lane, .urgency = forge::Urgency::cosmetic};
};

Step read_marking_issue(const DiagnosisPorts& ports, const ReadMarkingIssue& task, Run& run) {
  const IssueMarks marks{{task.issue, mark_of(ports, task.issue)}};
  return run.done([&](const Transaction& tx) { save_issue_marks(tx, marks); });
}

Step list_marking_issues(const DiagnosisPorts& ports, const ListMarkingIssues& /*task*/, Run& run) {
  // Whatever was known and is not in the list has been closed.
  auto marks = ports.repo.query(marking_issues);
  const auto issues = ports.issues.open_issues("");
  for (const auto& issue : issues) {
    if (auto mark = mark_of(ports, issue); mark.job || mark.test) marks[issue.number] = std::move(mark);
  }
  return run.done([&](const Transaction& tx) {
    save_issue_marks(tx, marks);
    const auto items = std::ssize(issues) + store::count_open_pulls(tx.db, tx.repo);
    store::set_next_issue_listing(
        tx.db, tx.repo, tx.now + std::min<Duration>(items * listing_delay_for_each_item, longest_listing_delay));
  });
}

/// The repository may have turned its issues off.
Step put_off_issue_listing(const DiagnosisPorts& /*ports*/, const ListMarkingIssues& /*task*/, Run& run,
                           const std::string& /*error*/) {
  return run.done(
      [](const Transaction& tx) { store::set_next_issue_listing(tx.db, tx.repo, tx.now + longest_listing_delay); });
}

}  // namespace

Duties<DiagnosisPorts> issue_mark_duties() {
  return {{read_marking_issue}, {list_marking_issues, {.give_up = put_off_issue_listing}}};
}

void hear_of_issue(const Transaction& tx, const Issue& issue) {
  const Issue titled{.title = issue.title};
  if (job_called_unstable(titled) || test_called_disabled(titled) ||
      marking_issues(tx.db, tx.repo).contains(issue.number)) {
    tx.schedule(ReadMarkingIssue{issue.number});
  }
}

void list_marking_issues_when_due(const Transaction& tx) {
  tx.schedule(ListMarkingIssues{}, std::max(tx.now, store::next_issue_listing(tx.db, tx.repo).value_or(tx.now)));
}

}  // namespace mergebot::engine
