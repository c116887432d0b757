#include "engine/features/diagnosis/issue_marks.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "engine/facts/unstable_issues.hpp"
#include "store/ci_summaries.hpp"
#include "store/pulls.hpp"

namespace mergebot::engine {
namespace {

/// Listing costs a request for every hundred open issues and PRs, so the more there are, the rarer it is.
constexpr Duration listing_delay_for_each_item = std::chrono::seconds(3);
constexpr Duration longest_listing_delay = std::chrono::hours(6);

/// One lane for both, so that an older answer never replaces a newer one.
constexpr Lane marks_lane{"unstable"};

struct ReadUnstableIssue {
  static constexpr Kind kind{.name = "read_unstable_issue", .lane = marks_lane};
  int issue = 0;
  void fields(auto& each) { each("issue", issue); }
};

struct ListUnstableIssues {
  static constexpr Kind kind{.name = "list_unstable_issues", .lane = marks_lane, .urgency = forge::Urgency::cosmetic};
};

Step read_unstable_issue(const DiagnosisPorts& ports, const ReadUnstableIssue& task, Run& run) {
  const UnstableJobs jobs{{task.issue, job_marked_by(ports.facts, task.issue)}};
  return run.done([&](const Transaction& tx) { save_unstable_jobs(tx, jobs); });
}

Step list_unstable_issues(const DiagnosisPorts& ports, const ListUnstableIssues& /*task*/, Run& run) {
  UnstableJobs jobs;
  // Whatever was known and is not in the list has been closed.
  for (const auto& mark : ports.repo.query(store::unstable_issues)) jobs[mark.issue] = std::nullopt;
  const auto issues = ports.issues.open_issues("");
  for (const auto& issue : issues) {
    if (auto job = job_marked_by(ports.facts, issue)) jobs[issue.number] = std::move(job);
  }
  return run.done([&](const Transaction& tx) {
    save_unstable_jobs(tx, jobs);
    const auto items = std::ssize(issues) + store::count_open_pulls(tx.db, tx.repo);
    store::set_next_issue_listing(
        tx.db, tx.repo, tx.now + std::min<Duration>(items * listing_delay_for_each_item, longest_listing_delay));
  });
}

/// The repository may have turned its issues off.
Step put_off_issue_listing(const DiagnosisPorts& /*ports*/, const ListUnstableIssues& /*task*/, Run& run,
                           const std::string& /*error*/) {
  return run.done(
      [](const Transaction& tx) { store::set_next_issue_listing(tx.db, tx.repo, tx.now + longest_listing_delay); });
}

}  // namespace

Duties<DiagnosisPorts> issue_mark_duties() {
  return {{read_unstable_issue}, {list_unstable_issues, {.give_up = put_off_issue_listing}}};
}

void hear_of_issue(const Transaction& tx, const Issue& issue) {
  const auto known = store::unstable_issues(tx.db, tx.repo);
  if (job_called_unstable({.title = issue.title}) ||
      std::ranges::count(known, issue.number, &UnstableMark::issue) > 0) {
    tx.schedule(ReadUnstableIssue{issue.number});
  }
}

void list_unstable_issues_if_due(const Transaction& tx) {
  if (store::next_issue_listing(tx.db, tx.repo).value_or(tx.now) <= tx.now) tx.schedule(ListUnstableIssues{});
}

}  // namespace mergebot::engine
