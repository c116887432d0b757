#include "engine/features/diagnosis/diagnosis.hpp"

#include "engine/features/diagnosis/issue_marks.hpp"
#include "engine/features/diagnosis/log_reading.hpp"
#include "engine/features/diagnosis/publishing.hpp"
#include "engine/features/diagnosis/quarantine_watch.hpp"
#include "engine/features/diagnosis/reporting.hpp"
#include "engine/features/diagnosis/reruns.hpp"
#include "engine/features/diagnosis/trunk_reports.hpp"
#include "store/ci_summaries.hpp"
#include "store/job_readings.hpp"
#include "store/pulls.hpp"
#include "store/sent_reports.hpp"
#include "store/trunk.hpp"

namespace mergebot::engine {
namespace {

constexpr Duration diagnosis_retention = std::chrono::days(60);
/// Long enough for the default branch's history to have taken in a run.
constexpr Duration new_evidence_delay = std::chrono::seconds(3);
constexpr int most_pulls_told_of_new_evidence = 30;

struct WeighNewEvidence {
  static constexpr Kind kind{.name = "new_evidence", .lane = {"diagnosis"}};
};

/// A run on the default branch may have shown some PR's failure to be flaky.
Step weigh_new_evidence(const DiagnosisPorts& /*ports*/, const WeighNewEvidence& /*task*/, Run& run) {
  return run.done([](const Transaction& tx) {
    for (const int pull : store::newest_unexplained(tx.db, tx.repo, most_pulls_told_of_new_evidence)) {
      schedule_ci_report(tx, pull);
    }
  });
}

}  // namespace

Duties<DiagnosisPorts> diagnosis_duties() {
  Duties<DiagnosisPorts> all{{weigh_new_evidence}};
  for (const auto& some : {log_reading_duties(), reporting_duties(), rerun_duties(), issue_mark_duties(),
                           trunk_report_duties(), quarantine_watch_duties()}) {
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

void tell_diagnosis(const Transaction& tx, const Heard& news) {
  const auto& event = news.event;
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
      tx.schedule(WeighNewEvidence{}, tx.now + new_evidence_delay);
      tx.schedule(CountTrunkRun{});
    }
  } else if (const auto* status = std::get_if<CommitStatus>(&event.what)) {
    if (status->outcome != Outcome::pending && store::trunk_commit(tx.db, tx.repo, status->head)) {
      tx.schedule(WeighNewEvidence{}, tx.now + new_evidence_delay);
    }
  }
}

void tell_diagnosis(const Transaction& tx, const CiChanged& news) {
  const auto& head = news.head;
  for (const int pull : store::open_pulls_at(tx.db, tx.repo, head)) {
    schedule_ci_report(tx, pull);
    if (store::wants_reruns(tx.db, tx.repo, head)) tx.schedule(StartReruns{pull, head});
  }
  for (const int pull : store::unexplained_on_merge_base(tx.db, tx.repo, head)) schedule_ci_report(tx, pull);
}

void tell_diagnosis(const Transaction& tx, const BranchSynced& /*news*/) {
  // A repository that is new to the bot may have such issues already.
  if (!store::next_issue_listing(tx.db, tx.repo)) list_marking_issues_when_due(tx);
}

void tell_diagnosis(const Transaction& tx, const CaughtUp& news) {
  tend_test_reports(tx, news);
  if (news.settings.ci.publish_check) recheck_green_checks(tx);
  watch_quarantines_later(tx, news);
  if (!news.at_rest) list_marking_issues_when_due(tx);
  const auto long_ago = tx.now - diagnosis_retention;
  store::forget_job_readings_before(tx.db, tx.repo, long_ago);
  store::forget_sent_reports_before(tx.db, tx.repo, long_ago);
  store::forget_diagnosis_before(tx.db, tx.repo, long_ago);
  store::forget_ci_summaries_before(tx.db, tx.repo, long_ago);
}

Step run_drci(const DiagnosisPorts& ports, const Invocation& invocation) {
  if (ports.repo.settings().ci.comment == CiCommentMode::never) {
    return refuse(invocation, "This repository has no CI comments (`ci.comment: never`). `@" + ports.repo.handle() +
                                  " status` says what stands between this PR and landing.");
  }
  if (!ports.pulls.pull(invocation.number()).open) {
    return refuse(invocation, "This PR is closed, so its CI comment is no longer kept up. Reopen it first.");
  }
  return invocation.run.done([&](const Transaction& tx) { tx.schedule(RefreshCiReport{invocation.number()}); });
}

}  // namespace mergebot::engine
