#include "engine/app/routing.hpp"

#include <variant>

#include "engine/features/audit/audit.hpp"
#include "engine/features/catch_up/catch_up.hpp"
#include "engine/features/catch_up/hints.hpp"
#include "engine/features/cherry_pick/backports.hpp"
#include "engine/features/diagnosis/diagnosis.hpp"
#include "engine/features/diagnosis/log_reading.hpp"
#include "engine/features/diagnosis/publishing.hpp"
#include "engine/features/diagnosis/reporting.hpp"
#include "engine/features/diagnosis/reruns.hpp"
#include "engine/features/freezes/freezes.hpp"
#include "engine/features/labels/labels.hpp"
#include "engine/features/merge/automatic.hpp"
#include "engine/features/merge/merge.hpp"
#include "engine/features/queue/queue.hpp"
#include "engine/features/revert/outcome.hpp"
#include "engine/features/revert/revert.hpp"
#include "engine/features/trunk/trunk.hpp"
#include "engine/landing/proposal_branch.hpp"
#include "store/landings.hpp"

namespace mergebot::engine {
namespace {

struct Router {
  const Transaction& tx;

  void pull_changed(const Pull& pull) const {
    if (!pull.open) return pull_ended(pull.number);
    consider_auto_merge(tx, pull.number);
    if (store::latest_landing(tx.db, tx.repo, pull.number)) look_for_backports(tx, pull.number);  // it was reopened
  }

  void pull_ended(int pull) const {
    look_at_revert_pull(tx, pull);
    look_at_proposal_branch(tx, pull);
    look_for_backports(tx, pull);
  }

  void operator()(const Heard& news) const {
    follow_hint(tx, news);
    tell_queue(tx, news);
    if (const auto* pull = changed_pull(news)) pull_changed(*pull);
    tell_freezes(tx, news);
    tell_labels(tx, news);
    tell_diagnosis(tx, news);
    tell_trunk(tx, news);
    tell_audit(tx, news);
  }

  void operator()(const PullFound& news) const {
    pull_changed(news.pull);
    tell_labels(tx, news);
    schedule_ci_report(tx, news.pull.number);
  }

  void operator()(const CiChanged& news) const {
    tell_merges(tx, news);
    tell_queue(tx, news);
    tell_diagnosis(tx, news);
    tell_trunk(tx, news);
  }

  void operator()(const DiagnosisChanged& news) const {
    tell_merges(tx, CiChanged{news.head});
    schedule_ci_report(tx, news.pull);
  }

  void operator()(const BranchSynced& news) const {
    tell_audit(tx, news);
    tell_queue(tx, news);
    tell_diagnosis(tx, news);
    tell_trunk(tx, news);
  }

  void operator()(const CaughtUp& news) const {
    tell_audit(tx, news);
    tell_queue(tx, news);
    tell_diagnosis(tx, news);
    tell_trunk(tx, news);
  }

  void operator()(const PolicyChanged& news) const {
    tell_queue(tx, news);
    tell_reverts(tx, news);
    consider_auto_merge(tx, 0);
    tell_labels(tx, news);
    schedule_ci_reports(tx);
    tell_trunk(tx, news);
  }

  void operator()(const LandingConfirmed& news) const {
    pull_ended(news.landing.pull.number);
    tell_reverts(tx, news);
    tell_labels(tx, news);
    tell_trunk(tx, news);
  }

  void operator()(const Revised& news) const {
    tell_merges(tx, news);
    tell_queue(tx, news);
  }

  void operator()(const ExcusesChanged& /*news*/) const { schedule_ci_reports(tx); }
  void operator()(const MergeChanged& news) const {
    tell_queue(tx, news);
    report_if_published(tx, news.pull);
    // Its head has moved, or another entry may hold.
    if (news.after.options.automatic && news.after.phase == Phase::cancelled) consider_auto_merge(tx, news.pull);
  }
  void operator()(const RevertConfirmed& news) const {
    tell_reverts(tx, news);
    tell_audit(tx, news);
  }
  void operator()(const LabelsVouched& news) const { tell_labels(tx, news); }
  void operator()(const SyncWanted& wanted) const { tx.schedule(SyncBranch{wanted.branch}); }
  void operator()(const JudgementWanted& wanted) const { tell_merges(tx, wanted); }
  void operator()(const LandingWanted& wanted) const { tell_merges(tx, wanted); }
  void operator()(const DiagnosisWanted& wanted) const { tell_diagnosis(tx, wanted); }
  void operator()(const RerunsWanted& wanted) const { tx.schedule(StartReruns{wanted.pull, wanted.head}); }
  void operator()(const RevertWanted& wanted) const { tell_reverts(tx, wanted); }
};

}  // namespace

const Pull* changed_pull(const Event& event) {
  if (const auto* found = std::get_if<PullFound>(&event)) return &found->pull;
  const auto* heard = std::get_if<Heard>(&event);
  if (heard == nullptr) return nullptr;
  // It carries the PR's state, so the catch-up will find no news if the webhook of a change was lost.
  if (const auto* review = std::get_if<forge::ReviewChanged>(&heard->event.what)) return &review->pull;
  const auto* change = std::get_if<forge::PullChanged>(&heard->event.what);
  return change != nullptr && (change->label != merging_label || !change->pull.open) ? &change->pull : nullptr;
}

void route(const Transaction& tx, const Event& event) { std::visit(Router{tx}, event); }

}  // namespace mergebot::engine
