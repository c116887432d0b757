#include "engine/features/diagnosis/reporting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/wildcard.hpp"
#include "core/diagnosis/ci_comment.hpp"
#include "engine/facts/investigation.hpp"
#include "engine/facts/reading.hpp"
#include "engine/features/diagnosis/publishing.hpp"
#include "engine/features/diagnosis/signal.hpp"
#include "store/ci.hpp"
#include "store/ci_summaries.hpp"
#include "store/pulls.hpp"
#include "store/trunk.hpp"

namespace mergebot::engine {
namespace {

constexpr int most_ci_reports_at_once = 100;
constexpr int logs_before_a_ci_report = 20;

bool runs_have_finished(const CiReport& report) {
  return !report.runs.empty() && std::ranges::count(report.runs, Outcome::pending, &WorkflowRun::outcome) == 0;
}

std::string runs_as_key(const CiReport& report) {
  std::string key = fmt::format("/{}", report.check_runs.size());
  for (const auto& run : report.runs) key += fmt::format(" {}.{}.{}", run.id, run.attempt, name_of(run.outcome));
  return key;
}

/// One update of one PR's comment and check.
class CiReporter {
 public:
  CiReporter(const DiagnosisPorts& ports, int number, bool asked)
      : ports_(ports),
        settings_(ports.repo.settings().ci),
        number_(number),
        asked_(asked),
        saved_(ports.repo.query(store::ci_summary, number_)),
        summary_(saved_) {}

  /// Returns when to come back, if some of it had to wait.
  std::optional<Instant> update() {
    if (ports_.repo.observing()) return std::nullopt;
    if (settings_.publish_check) leave_former_head(ports_, number_);
    if (asked_ || has_something_to_do()) report();
    save();
    return come_back_at_;
  }

 private:
  [[nodiscard]] CiReport stored_ci(const Sha& commit) const { return ports_.repo.query(store::ci_report, commit); }

  void save() {
    if (summary_ == saved_) return;
    ports_.repo.write(
        [&](const Transaction& tx) { store::save_ci_summary(tx.db, tx.repo, number_, summary_, tx.now); });
    saved_ = summary_;
  }

  void come_back(Instant time) { come_back_at_ = std::min(time, come_back_at_.value_or(time)); }

  bool too_soon_to_edit() {
    const auto due = summary_.written_at + settings_.comment_interval;
    if (asked_ || due <= ports_.repo.now()) return false;
    come_back(due);
    return true;
  }

  bool has_something_to_do() {
    const auto pull = ports_.repo.query(store::known_pull, number_);
    if (!pull || !pull->open) return false;
    const bool silent_so_far =
        !settings_.publish_check && settings_.comment != CiCommentMode::always && summary_.comment == 0;
    if (silent_so_far && ports_.repo.query(store::runs_without_failure, pull->head)) return false;
    const auto report = stored_ci(pull->head);
    if (settings_.publish_check || std::ranges::any_of(fold_checks(report, ports_.repo.bot().login), failed))
      return true;
    if (settings_.comment == CiCommentMode::never) return false;
    if (settings_.comment == CiCommentMode::always || summary_.comment != 0) return !too_soon_to_edit();
    return runs_have_finished(report) && seems_to_lose_signal(*pull);
  }

  /// Goes by what webhooks have told, so that a PR with nothing to report is never read.
  bool seems_to_lose_signal(const store::KnownPull& pull) {
    const auto& default_branch = ports_.repo.remote.default_branch;
    const auto branch = matches_any(ports_.repo.settings().merge.branches, pull.base) ? pull.base : default_branch;
    const auto newest = ports_.repo.query(store::trunk_commits, 1);
    auto& mirror = ports_.mirror;
    auto tip = pull.base_sha;
    if (tip.empty() || !mirror.fetch({pull.head, tip})) return false;
    if (branch == default_branch && !newest.empty() && newest.front().sha != tip &&
        mirror.fetch({newest.front().sha}) && (pull.base != branch || mirror.is_ancestor(tip, newest.front().sha))) {
      tip = newest.front().sha;
    }
    update_signal({.number = number_, .author = pull.author, .head = pull.head, .base = pull.base},
                  mirror.merge_base(tip, pull.head).value_or(""), branch);
    return !summary_.signal.empty();
  }

  void update_signal(const Pull& pull, const Sha& merge_base, const std::string& branch) {
    const auto commits = pull.head + merge_base;
    if (!summary_.signal_key.starts_with(commits) || merge_base.empty()) summary_.signal_key = summary_.signal = "";
    const auto head = stored_ci(pull.head);
    const bool broken_workflow =
        std::ranges::any_of(fold_checks(head, ports_.repo.bot().login),
                            [](const Check& check) { return check.kind == CheckKind::workflow && failed(check); });
    if (merge_base.empty() || !(asked_ || broken_workflow || runs_have_finished(head))) return;

    const bool looked = ports_.repo.query(store::merge_base_look, merge_base).has_value();
    if (asked_ || (!looked && !runs_have_finished(stored_ci(merge_base))))
      look_at_merge_base(ports_.repo, ports_.ci, merge_base);
    const auto base = stored_ci(merge_base);
    auto key = commits + runs_as_key(head) + runs_as_key(base) + join(settings_.test_reports, "\n");
    if (key == summary_.signal_key && !asked_) return;
    summary_.signal = lost_signal(ports_, pull, merge_base, own_runs(base, branch), head);
    summary_.signal_key = std::move(key);
  }

  void report() {
    auto situation = asked_ ? std::nullopt : recall_situation(ports_, number_);
    // A green check lets GitHub's own button land the PR, so it needs fresh facts as any landing does.
    if (situation) diagnose_in_line(ports_, *situation, logs_before_a_ci_report);
    if (!situation ||
        (settings_.publish_check && verdict_in_force(ports_.repo, *situation).readiness() == Readiness::ready)) {
      situation = read_situation(ports_, number_);
      diagnose_in_line(ports_, *situation, logs_before_a_ci_report);
    }
    const auto& own = situation->own();
    if (!own.facts.pull.open) return;
    const auto verdict = verdict_in_force(ports_.repo, *situation);
    const auto& checks = own.facts.checks;
    summary_.merge_base = own.comparison.merge_base;
    summary_.unexplained = std::ranges::count(checks, FailureClass::new_failure, &Check::failure_class) > 0;
    if (settings_.publish_check) {
      if (const auto due = publish_for_head(ports_, *situation, verdict)) come_back(*due);
    }
    if (settings_.comment == CiCommentMode::never || too_soon_to_edit()) return;
    update_signal(own.facts.pull, summary_.merge_base, situation->target);
    if (asked_ || settings_.comment == CiCommentMode::always || summary_.comment != 0 || !summary_.signal.empty() ||
        std::ranges::any_of(checks, failed)) {
      write_comment(ci_comment({number_, own.facts.pull.head, summary_.merge_base, situation->target, checks, verdict,
                                summary_.signal},
                               ports_.repo.settings(), ports_.repo.handle()) +
                    ports_.repo.page_link(number_));
    }
  }

  void find_comment() {
    summary_.comment = store::CiSummary::perhaps_posted;
    summary_.text.clear();
    for (const auto& comment : ports_.issues.comments(number_)) {
      if (!ports_.repo.is_bot(comment.author) || !comment.body.starts_with(ci_comment_marker)) continue;
      summary_.comment = comment.id;
      summary_.text = comment.body;
      return;
    }
  }

  /// False if it has been deleted.
  [[nodiscard]] bool edit_comment(const std::string& text) const {
    try {
      ports_.issues.edit_comment(summary_.comment, text);
      return true;
    } catch (const forge::Refused& refusal) {
      if (refusal.cause() != forge::Cause::not_found) throw;
      return false;
    }
  }

  void write_comment(const std::string& text) {
    if (asked_ || summary_.comment <= 0) find_comment();
    if (text == summary_.text) return;
    summary_.text.clear();
    save();
    try {
      if (summary_.comment <= 0 || !edit_comment(text)) {
        summary_.comment = store::CiSummary::perhaps_posted;
        save();
        summary_.comment = ports_.issues.post_comment(number_, text).id;
      }
    } catch (const forge::Refused&) {
      summary_.written_at = ports_.repo.now();  // so that a locked PR is not tried at every event
      save();
      throw;
    }
    summary_.text = text;
    summary_.written_at = ports_.repo.now();
  }

  const DiagnosisPorts& ports_;
  const CiSettings& settings_;
  int number_;
  bool asked_;
  store::CiSummary saved_;
  store::CiSummary summary_;
  std::optional<Instant> come_back_at_;
};

template <typename Task>
Step report_ci(const DiagnosisPorts& ports, const Task& task, Run& run) {
  const auto come_back_at = CiReporter(ports, task.number, std::is_same_v<Task, RefreshCiReport>).update();
  const auto come_back_if_asked = [&](const Transaction& tx) {
    if (come_back_at) tx.schedule(ReportCi{task.number}, come_back_at);
  };
  return run.done(come_back_if_asked, store::Durability::deferred);
}

}  // namespace

Duties<DiagnosisPorts> reporting_duties() {
  const auto urgency = [](const Repo& repo, const ReportCi& task) { return urgency_of_report(repo, task.number); };
  return {{report_ci<ReportCi>, {.urgency = urgency}}, {report_ci<RefreshCiReport>}};
}

void schedule_ci_reports(const Transaction& tx) {
  for (const int pull : store::recent_or_green_pulls(tx.db, tx.repo, most_ci_reports_at_once))
    schedule_ci_report(tx, pull);
}

}  // namespace mergebot::engine
