#include "engine/diagnosis/reporting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/wildcard.hpp"
#include "core/diagnosis/ci_comment.hpp"
#include "engine/diagnosis/investigation.hpp"
#include "engine/diagnosis/own_check.hpp"
#include "engine/merging.hpp"
#include "engine/signal/signal.hpp"
#include "engine/situation.hpp"
#include "store/ci.hpp"
#include "store/ci_summaries.hpp"
#include "store/merges.hpp"
#include "store/pulls.hpp"
#include "store/trunk.hpp"

namespace mergebot::engine {
namespace {

/// Results come in bursts, which are best taken together.
constexpr Duration ci_report_delay = std::chrono::milliseconds(200);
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
  CiReporter(Context& context, bool asked)
      : context_(context),
        settings_(context.settings().ci),
        number_(context.task.number),
        asked_(asked),
        saved_(context.read([&](store::Db& db) { return store::ci_summary(db, context.repo.id, number_); })),
        summary_(saved_) {}

  void run() {
    if (context_.observing()) return;
    if (asked_ || has_something_to_do()) report();
    save();
    const auto come_back_if_asked = [&](const Transaction& tx) {
      if (come_back_at_) tx.schedule(report_ci_task, number_, {}, come_back_at_);
    };
    context_.finish(come_back_if_asked, store::Durability::deferred);
  }

 private:
  [[nodiscard]] CiReport stored_ci(const Sha& commit) const {
    return context_.read([&](store::Db& db) { return store::ci_report(db, context_.repo.id, commit); });
  }

  void save() {
    if (summary_ == saved_) return;
    context_.write([&](const Transaction& tx) { store::save_ci_summary(tx.db, tx.repo, number_, summary_, tx.now); });
    saved_ = summary_;
  }

  void come_back(Instant time) { come_back_at_ = std::min(time, come_back_at_.value_or(time)); }

  bool too_soon_to_edit() {
    const auto due = summary_.written_at + settings_.comment_interval;
    if (asked_ || due <= context_.now()) return false;
    come_back(due);
    return true;
  }

  bool has_something_to_do() {
    const auto pull = context_.read([&](store::Db& db) { return store::known_pull(db, context_.repo.id, number_); });
    if (!pull || !pull->open) return false;
    const bool silent_so_far =
        !settings_.publish_check && settings_.comment != CiCommentMode::always && summary_.comment == 0;
    if (silent_so_far &&
        context_.read([&](store::Db& db) { return store::runs_without_failure(db, context_.repo.id, pull->head); }))
      return false;
    const auto report = stored_ci(pull->head);
    if (settings_.publish_check || std::ranges::any_of(fold_checks(report, context_.bot().login), failed)) return true;
    if (settings_.comment == CiCommentMode::never) return false;
    if (settings_.comment == CiCommentMode::always || summary_.comment != 0) return !too_soon_to_edit();
    return runs_have_finished(report) && seems_to_lose_signal(*pull);
  }

  /// Goes by what webhooks have told, so that a PR with nothing to report is never read.
  bool seems_to_lose_signal(const store::KnownPull& pull) {
    const auto& default_branch = context_.repo.remote.default_branch;
    const auto branch = matches_any(context_.settings().merge.branches, pull.base) ? pull.base : default_branch;
    const auto newest = context_.read([&](store::Db& db) { return store::trunk_commits(db, context_.repo.id, 1); });
    auto& mirror = context_.mirror();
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
    const bool broken_workflow = std::ranges::any_of(fold_checks(head, context_.bot().login), [](const Check& check) {
      return check.kind == CheckKind::workflow && failed(check);
    });
    if (merge_base.empty() || !(asked_ || broken_workflow || runs_have_finished(head))) return;

    const bool looked = context_.read(
        [&](store::Db& db) { return store::merge_base_look(db, context_.repo.id, merge_base).has_value(); });
    if (asked_ || (!looked && !runs_have_finished(stored_ci(merge_base)))) look_at_merge_base(context_, merge_base);
    const auto base = stored_ci(merge_base);
    auto key = commits + runs_as_key(head) + runs_as_key(base) + join(settings_.test_reports, "\n");
    if (key == summary_.signal_key && !asked_) return;
    summary_.signal = lost_signal(context_, pull, merge_base, own_runs(base, branch), head);
    summary_.signal_key = std::move(key);
  }

  [[nodiscard]] Verdict verdict_on(const Situation& situation) const {
    const auto merge = merge_of(context_, number_);
    const bool applies = merge && merge->active() && merge->pulls == situation.pinned();
    return judge(situation, applies ? merge->options : MergeOptions{}, context_.now()).verdict;
  }

  void report() {
    auto situation = asked_ ? std::nullopt : recall_situation(context_, number_);
    // A green check lets GitHub's own button land the PR, so it needs fresh facts as any landing does.
    if (!situation || (settings_.publish_check && verdict_on(*situation).readiness() == Readiness::ready)) {
      situation = read_situation(context_, number_);
    }
    const auto& own = situation->own();
    if (!own.facts.pull.open) return;
    diagnose_in_line(context_, *situation, logs_before_a_ci_report);
    const auto verdict = verdict_on(*situation);
    const auto& checks = own.facts.checks;
    summary_.merge_base = own.comparison.merge_base;
    summary_.unexplained = std::ranges::count(checks, FailureClass::new_failure, &Check::failure_class) > 0;
    if (settings_.publish_check) {
      if (const auto due = publish_verdict(context_, own.facts.pull, verdict)) come_back(*due);
    }
    if (settings_.comment == CiCommentMode::never || too_soon_to_edit()) return;
    update_signal(own.facts.pull, summary_.merge_base, situation->target);
    if (asked_ || settings_.comment == CiCommentMode::always || summary_.comment != 0 || !summary_.signal.empty() ||
        std::ranges::any_of(checks, failed)) {
      write_comment(ci_comment({number_, own.facts.pull.head, summary_.merge_base, situation->target, checks, verdict,
                                summary_.signal},
                               context_.settings(), context_.handle()) +
                    context_.page_link(number_));
    }
  }

  void find_comment() {
    summary_.comment = store::CiSummary::perhaps_posted;
    summary_.text.clear();
    for (const auto& comment : context_.project().comments(number_)) {
      if (!equals_ignoring_case(comment.author, context_.bot().login) || !comment.body.starts_with(ci_comment_marker))
        continue;
      summary_.comment = comment.id;
      summary_.text = comment.body;
      return;
    }
  }

  /// False if it has been deleted.
  [[nodiscard]] bool edit_comment(const std::string& text) const {
    try {
      context_.project().edit_comment(summary_.comment, text);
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
        summary_.comment = context_.project().post_comment(number_, text).id;
      }
    } catch (const forge::Refused&) {
      summary_.written_at = context_.now();  // so that a locked PR is not tried at every event
      save();
      throw;
    }
    summary_.text = text;
    summary_.written_at = context_.now();
  }

  Context& context_;
  const CiSettings& settings_;
  int number_;
  bool asked_;
  store::CiSummary saved_;
  store::CiSummary summary_;
  std::optional<Instant> come_back_at_;
};

}  // namespace

const TaskKind report_ci_task{
    .name = "report_ci", .lane = "ci_report", .urgency = forge::Urgency::cosmetic, .run = [](Context& context) {
      CiReporter(context, false).run();
    }};
const TaskKind refresh_ci_report_task{
    .name = "refresh_ci_report", .lane = "ci_report", .run = [](Context& context) { CiReporter(context, true).run(); }};

void schedule_ci_report(const Transaction& tx, int pull) {
  tx.schedule(report_ci_task, pull, {}, tx.now + ci_report_delay);
}

void schedule_ci_reports(const Transaction& tx) {
  for (const int pull : store::recent_or_green_pulls(tx.db, tx.repo, most_ci_reports_at_once))
    schedule_ci_report(tx, pull);
}

void tell_of_diagnosis(const Transaction& tx, int pull, const Sha& head) {
  for (const int merging : store::merges_with_head(tx.db, tx.repo, head)) tx.schedule(advance_task, merging);
  schedule_ci_report(tx, pull);
}

}  // namespace mergebot::engine
