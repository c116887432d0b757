#include "engine/diagnosis/diagnosis.hpp"

#include "engine/diagnosis/investigation.hpp"
#include "engine/diagnosis/reporting.hpp"
#include "engine/diagnosis/reruns.hpp"
#include "engine/diagnosis/unstable_issues.hpp"
#include "store/ci_summaries.hpp"
#include "store/job_readings.hpp"
#include "store/pulls.hpp"

namespace mergebot::engine {
namespace {

constexpr Duration diagnosis_retention = std::chrono::days(60);
/// Long enough for the default branch's history to have taken in a run.
constexpr Duration new_evidence_delay = std::chrono::seconds(3);
constexpr int most_pulls_told_of_new_evidence = 30;

/// A run on the default branch may have shown some PR's failure to be flaky.
void weigh_new_evidence(Context& context) {
  context.finish([](const Transaction& tx) {
    for (const int pull : store::newest_unexplained(tx.db, tx.repo, most_pulls_told_of_new_evidence)) {
      schedule_ci_report(tx, pull);
    }
  });
}

const TaskKind new_evidence_task{.name = "new_evidence", .lane = "diagnosis", .run = weigh_new_evidence};

void diagnosis_heard(const Transaction& tx, const forge::Event& event) {
  if (const auto* pull = std::get_if<forge::PullChanged>(&event.what)) {
    schedule_ci_report(tx, pull->pull.number);
  } else if (const auto* review = std::get_if<forge::ReviewChanged>(&event.what)) {
    schedule_ci_report(tx, review->pull.number);
  } else if (const auto* issue = std::get_if<forge::IssueChanged>(&event.what)) {
    hear_of_issue(tx, issue->issue);
    if (includes_ignoring_case(issue->issue.labels, freeze_label) || equals_ignoring_case(issue->label, freeze_label)) {
      schedule_ci_reports(tx);
    }
  } else if (const auto* run = std::get_if<WorkflowRun>(&event.what)) {
    if (run->branch == event.repository.default_branch && run->outcome != Outcome::pending) {
      tx.schedule(new_evidence_task, 0, {}, tx.now + new_evidence_delay);
    }
  }
}

void diagnosis_ci_changed(const Transaction& tx, const Sha& head) {
  for (const int pull : store::open_pulls_at(tx.db, tx.repo, head)) {
    schedule_ci_report(tx, pull);
    if (store::wants_reruns(tx.db, tx.repo, head)) tx.schedule(rerun_task, pull, {{"head", head}});
  }
  for (const int pull : store::unexplained_on_merge_base(tx.db, tx.repo, head)) schedule_ci_report(tx, pull);
}

void diagnosis_branch_synced(const Context& /*context*/, const Transaction& tx, const std::string& /*branch*/,
                             const Sha& /*tip*/) {
  // A repository that is new to the bot may have such issues already.
  if (!store::next_issue_listing(tx.db, tx.repo)) list_unstable_issues_if_due(tx);
}

void diagnosis_caught_up(const Context& /*context*/, const Transaction& tx) {
  list_unstable_issues_if_due(tx);
  const auto long_ago = tx.now - diagnosis_retention;
  store::forget_job_readings_before(tx.db, tx.repo, long_ago);
  store::forget_diagnosis_before(tx.db, tx.repo, long_ago);
  store::forget_ci_summaries_before(tx.db, tx.repo, long_ago);
}

}  // namespace

Feature diagnosis_feature() {
  return {
      .tasks = {&diagnose_for_merge_task, &diagnose_task, &new_evidence_task, &report_ci_task, &refresh_ci_report_task,
                &rerun_task, &rerun_after_look_task, &read_unstable_issue_task, &list_unstable_issues_task},
      .heard = diagnosis_heard,
      .found_pull = [](const Transaction& tx, const Pull& pull) { schedule_ci_report(tx, pull.number); },
      .ci_changed = diagnosis_ci_changed,
      .branch_synced = diagnosis_branch_synced,
      .caught_up = diagnosis_caught_up,
      .policy_changed = schedule_ci_reports};
}

void run_drci(Context& context, const Invocation& invocation, const DrciCommand& /*command*/) {
  if (context.settings().ci.comment == CiCommentMode::never) {
    return refuse(context, invocation,
                  "This repository has no CI comments (`ci.comment: never`). `@" + context.handle() +
                      " status` says what stands between this PR and landing.");
  }
  if (!context.project().pull(context.task.number).open) {
    return refuse(context, invocation, "This PR is closed, so its CI comment is no longer kept up. Reopen it first.");
  }
  context.finish([&](const Transaction& tx) { tx.schedule(refresh_ci_report_task, context.task.number); });
}

}  // namespace mergebot::engine
