#include "engine/diagnosis/unstable_issues.hpp"

#include <algorithm>
#include <map>

#include "base/side_by_side.hpp"
#include "engine/diagnosis/evidence.hpp"
#include "engine/diagnosis/reporting.hpp"
#include "engine/merging.hpp"

namespace mergebot::engine {
namespace {

/// Listing costs a request for every hundred open issues and PRs, so the more there are, the rarer it is.
constexpr Duration listing_delay_for_each_item = std::chrono::seconds(3);
constexpr Duration longest_listing_delay = std::chrono::hours(6);

using UnstableJobs = std::map<int, std::optional<std::string>>;  // by issue

std::optional<std::string> job_marked_by(const Context& context, const Issue& issue) {
  auto job = job_called_unstable(issue);
  return job && context.project().role_of(issue.author) >= Role::write ? job : std::nullopt;
}

std::optional<std::string> job_marked_by(const Context& context, int issue) {
  try {
    return job_marked_by(context, context.project().issue(issue));
  } catch (const forge::Refused&) {
    return std::nullopt;  // deleted, or moved out of reach
  }
}

void save_unstable_jobs(const Transaction& tx, const UnstableJobs& jobs) {
  bool changed = false;
  for (const auto& [issue, job] : jobs) changed |= store::set_unstable_issue(tx.db, tx.repo, issue, job);
  if (!changed) return;
  reconsider_all(tx);
  schedule_ci_reports(tx);
}

void read_unstable_issue(Context& context) {
  const int issue = std::stoi(context.task.fields.at("issue"));
  const UnstableJobs jobs{{issue, job_marked_by(context, issue)}};
  context.finish([&](const Transaction& tx) { save_unstable_jobs(tx, jobs); });
}

void list_unstable_issues(Context& context) {
  UnstableJobs jobs;
  // Whatever was known and is not in the list has been closed.
  for (const auto& mark : context.read([&](store::Db& db) { return store::unstable_issues(db, context.repo.id); })) {
    jobs[mark.issue] = std::nullopt;
  }
  const auto issues = context.project().open_issues("");
  for (const auto& issue : issues) {
    if (auto job = job_marked_by(context, issue)) jobs[issue.number] = std::move(job);
  }
  context.finish([&](const Transaction& tx) {
    save_unstable_jobs(tx, jobs);
    const auto items = std::ssize(issues) + store::count_open_pulls(tx.db, tx.repo);
    store::set_next_issue_listing(
        tx.db, tx.repo, tx.now + std::min<Duration>(items * listing_delay_for_each_item, longest_listing_delay));
  });
}

/// The repository may have turned its issues off.
void put_off_issue_listing(Context& context, const std::string& /*error*/) {
  context.finish(
      [](const Transaction& tx) { store::set_next_issue_listing(tx.db, tx.repo, tx.now + longest_listing_delay); });
}

}  // namespace

// One lane for both, so that an older answer never replaces a newer one.
const TaskKind read_unstable_issue_task{.name = "read_unstable_issue", .lane = "unstable", .run = read_unstable_issue};
const TaskKind list_unstable_issues_task{.name = "list_unstable_issues",
                                         .lane = "unstable",
                                         .urgency = forge::Urgency::cosmetic,
                                         .run = list_unstable_issues,
                                         .give_up = put_off_issue_listing};

void hear_of_issue(const Transaction& tx, const Issue& issue) {
  const auto known = store::unstable_issues(tx.db, tx.repo);
  if (job_called_unstable({.title = issue.title}) ||
      std::ranges::count(known, issue.number, &UnstableMark::issue) > 0) {
    tx.schedule(read_unstable_issue_task, 0, {{"issue", std::to_string(issue.number)}});
  }
}

void list_unstable_issues_if_due(const Transaction& tx) {
  if (store::next_issue_listing(tx.db, tx.repo).value_or(tx.now) <= tx.now) tx.schedule(list_unstable_issues_task);
}

void confirm_unstable_issues(const Context& context, const std::vector<Check>& checks) {
  const auto marks = context.read([&](store::Db& db) { return unstable_marks(db, context); });
  UnstableJobs jobs;
  for (const auto& mark : marks) {
    const std::vector alone{mark};
    const auto relies_on_it = [&](const Check& check) {
      return !passed(check) && unstable_mark_of(check, alone) != nullptr;
    };
    if (mark.issue != 0 && std::ranges::any_of(checks, relies_on_it)) jobs[mark.issue] = std::nullopt;
  }
  if (jobs.empty()) return;
  std::vector<std::function<void()>> reads;
  for (auto& entry : jobs) reads.emplace_back([&] { entry.second = job_marked_by(context, entry.first); });
  side_by_side(reads);
  context.write([&](const Transaction& tx) { save_unstable_jobs(tx, jobs); });
}

}  // namespace mergebot::engine
