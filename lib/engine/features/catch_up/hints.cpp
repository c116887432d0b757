#include "engine/features/catch_up/hints.hpp"

#include <algorithm>

#include "engine/features/catch_up/upkeep.hpp"
#include "engine/repo/picture.hpp"
#include "store/ci.hpp"

namespace mergebot::engine {
namespace {

using forge::PullAction;

/// One job's end brings several hints.
constexpr Duration time_to_gather_hints = std::chrono::milliseconds(250);
constexpr Duration rounding_of_times = std::chrono::seconds(1);

struct ReadCi {
  static constexpr Kind kind{.name = "read_ci", .lane = {"read_ci", "head"}};
  Sha head;
  void fields(auto& each) { each("head", head); }
};

struct ReadReviews {
  static constexpr Kind kind{.name = "read_reviews", .lane = {"read_reviews"}};
  int number = 0;
  Instant since;
  void fields(auto& each) { each("since", since); }
};

struct ReadLabelChanges {
  static constexpr Kind kind{.name = "read_label_changes", .lane = {"read_label_changes"}};
  int number = 0;
  Sha head;  // of a PR, when its labels changed
  Instant time;
  void fields(auto& each) {
    each("head", head);
    each("time", time);
  }
};

Step read_ci(const CatchUpPorts& ports, const ReadCi& task, Run& run) {
  const auto report = ports.ci.ci(task.head);
  const auto record = [&](const Transaction& tx) {
    std::vector<WorkflowRun> changed;
    std::ranges::copy_if(report.runs, std::back_inserter(changed),
                         [&](const WorkflowRun& each) { return store::note_ci(tx.db, tx.repo, each); });
    if (store::note_ci(tx.db, tx.repo, report) || !changed.empty()) tx.announce(CiChanged{task.head});
    for (const auto& each : changed) tx.announce(Heard{forge::Event{ports.repo.remote, "", each}});
  };
  return run.done(record);
}

Step read_reviews(const CatchUpPorts& ports, const ReadReviews& task, Run& run) {
  const auto pull = ports.pulls.pull(task.number);
  const auto reviews = ports.pulls.reviews(task.number);
  // The hint may be the first that was heard of this repository.
  const auto oldest = std::max(std::min(ports.repo.first_seen_at, task.since), ports.repo.now() - remark_retention);
  return run.done([&](const Transaction& tx) {
    for (const auto& review : reviews) {
      if (review.submitted_at < oldest) continue;
      record_review(tx, task.number, review);
      tx.announce(Heard{forge::Event{ports.repo.remote, review.reviewer, forge::ReviewChanged{pull, review, true}}});
    }
  });
}

Step read_label_changes(const CatchUpPorts& ports, const ReadLabelChanges& task, Run& run) {
  const bool is_pull = !task.head.empty();
  const auto issue = is_pull ? Issue() : ports.issues.issue(task.number);
  const auto pull = is_pull ? ports.pulls.pull(task.number) : Pull();
  // Whoever added a label vouched for the head of that moment alone.
  if (pull.head != task.head) return run.done();
  const auto timeline = ports.pulls.timeline(task.number);
  return run.done([&](const Transaction& tx) {
    for (const auto& change : timeline) {
      const bool added = change.kind == PullEventKind::labeled;
      if ((!added && change.kind != PullEventKind::unlabeled) || change.time < task.time - rounding_of_times) continue;
      const auto action = added ? PullAction::labeled : PullAction::unlabeled;
      forge::Event event{ports.repo.remote, change.actor, forge::IssueChanged{issue, action, change.subject}};
      if (is_pull) event.what = forge::PullChanged{pull, action, change.subject};
      record_webhook(tx, event);
    }
  });
}

}  // namespace

Duties<CatchUpPorts> hint_duties() { return {{read_ci}, {read_reviews}, {read_label_changes}}; }

void follow_hint(const Transaction& tx, const Heard& news) {
  const auto& what = news.event.what;
  if (const auto* ci = std::get_if<forge::CiTouched>(&what)) {
    tx.schedule(ReadCi{ci->head}, tx.now + time_to_gather_hints);
  } else if (const auto* change = std::get_if<forge::PullChanged>(&what)) {
    const auto& pull = change->pull;
    if (change->action == PullAction::reviewed)
      tx.schedule(ReadReviews{pull.number, pull.updated_at - rounding_of_times});
    if (change->action == PullAction::relabeled) tx.schedule(ReadLabelChanges{pull.number, pull.head, pull.updated_at});
  } else if (const auto* other = std::get_if<forge::IssueChanged>(&what);
             other && other->action == PullAction::relabeled) {
    tx.schedule(ReadLabelChanges{other->issue.number, "", other->issue.updated_at});
  }
}

}  // namespace mergebot::engine
