#include "core/checks/check_findings.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace mergebot {
namespace {

/// "pull / linux" and "build" for "pull / linux / build (x)".
std::pair<std::string_view, std::string_view> group_and_job(const Check& check) {
  const auto name = without_matrix(check.name);
  const auto at = name.rfind(" / ");
  if (at == std::string_view::npos) return {{}, name};
  return {name.substr(0, at), name.substr(at + 3)};
}

bool is_build_job(const Check& check) { return contains(lower(group_and_job(check).second), "build"); }

/// Where no workflow file tells what a job needs, this goes by names.
bool seems_to_need(const Check& job, const Check& earlier) {
  if (is_build_job(earlier)) return true;
  if (is_build_job(job)) return false;
  const auto group = group_and_job(earlier).first;
  return job.name.starts_with(without_matrix(earlier.name)) ||
         (contains(group, " / ") && job.name.starts_with(std::string(group) + " / "));
}

class CheckJudge {
 public:
  CheckJudge(const std::vector<Check>& checks, const Rule& rule, const Settings& settings, const MergeOptions& options,
             Instant now, const BaseChecks& base)
      : checks_(checks), rule_(rule), settings_(settings), options_(options), now_(now), base_(base) {}

  CheckFindings judge() && {
    read_mandatory_names();
    read_runs();
    for (const auto& check : checks_) judge_one(check);
    limit_unrelated_failures();
    leave_out_runs_with_listed_jobs();
    const bool all_absent =
        std::ranges::none_of(checks_, [](const Check& each) { return each.absence == Absence::none; });
    findings_.nothing_reported =
        all_absent && findings_.absent.empty() && !forced() && !settings_.merge.allow_no_checks;
    return std::move(findings_);
  }

 private:
  struct RunState {
    bool unfinished = false;
    int unfinished_stable_jobs = 0;
    int unfinished_unstable_jobs = 0;
    std::vector<const Check*> skipped_mandatory_jobs;
  };

  [[nodiscard]] bool forced() const { return options_.mode == MergeMode::force; }
  [[nodiscard]] bool green() const { return options_.mode == MergeMode::green; }

  [[nodiscard]] bool in_never_skip(std::string_view name) const {
    return any_selects(settings_.merge.never_skip, name);
  }

  [[nodiscard]] MandatedBy mandate_of(const Check& check) const {
    const auto found = mandates_.find(&check);
    return found == mandates_.end() ? MandatedBy::nothing : found->second;
  }

  void require(const std::string& name, MandatedBy by) {
    if (!required_.insert(name).second) return;
    require(name, by, select_checks(name, checks_, settings_.ci.sources, base_));
  }

  void require(const std::string& name, MandatedBy by, const CheckSelection& selection) {
    const bool kept = by == MandatedBy::rule && in_never_skip(name);
    for (const auto* check : selection.checks) {
      mandates_.emplace(check, by);
      if (kept || (by == MandatedBy::rule && in_never_skip(check->name))) unskippable_.insert(check);
    }
    if (!selection.missing || std::ranges::count(findings_.missing, name, &MissingCheck::name) > 0) return;
    if (forced() && !kept) {
      findings_.skipped.push_back(name + " (not started)");
    } else {
      findings_.missing.push_back({name, by, selection.sources});
    }
  }

  void read_mandatory_names() {
    for (const auto& name : rule_.mandatory_checks) require(name, MandatedBy::rule);
    for (const auto& required : base_.required) {
      if (required.name == own_check_name) continue;
      require(required.name, MandatedBy::protection, select_checks(required, checks_, settings_.ci.sources, base_));
    }
    if (!forced()) {
      for (const auto& [label, name] : settings_.merge.start_ci) require(name, MandatedBy::start_ci);
      return;
    }
    // Force does not wait for "pull", so it must wait by name for a "pull / licence" that it may not skip.
    for (const auto& entry : settings_.merge.never_skip) {
      const auto takes_it_in = [&](const std::string& name) { return names_check(name, entry); };
      if (std::ranges::any_of(rule_.mandatory_checks, takes_it_in)) require(entry, MandatedBy::rule);
    }
  }

  void read_runs() {
    for (const auto& check : checks_) {
      if (check.kind != CheckKind::job && check.kind != CheckKind::workflow) continue;
      auto& run = runs_[check.run_id];
      if (check.outcome == Outcome::skipped && mandate_of(check) != MandatedBy::nothing) {
        run.skipped_mandatory_jobs.push_back(&check);
      }
      if (check.outcome != Outcome::pending || check.absence != Absence::none) continue;
      if (check.kind == CheckKind::workflow) {
        run.unfinished = true;
      } else {
        ++(excused_as_unstable(check) ? run.unfinished_unstable_jobs : run.unfinished_stable_jobs);
      }
    }
  }

  [[nodiscard]] bool excused_as_unstable(const Check& check) const {
    return check.failure_class == FailureClass::unstable && !green() && !unskippable_.contains(&check) &&
           !awaits_its_run(check);
  }

  [[nodiscard]] bool waited_for(const Check& check) const {
    if (excused_as_unstable(check)) return false;
    if (check.kind == CheckKind::workflow && check.outcome == Outcome::pending) {
      const auto& run = runs_.at(check.run_id);
      if (run.unfinished_unstable_jobs > 0 && run.unfinished_stable_jobs == 0) return false;
    }
    return green() || settings_.merge.wait_for == WaitFor::all || mandate_of(check) != MandatedBy::nothing ||
           awaits_its_run(check) || check.after_failure;
  }

  [[nodiscard]] bool outdated(const Check& check) const {
    const auto& limit = settings_.merge.max_check_age;
    return limit && options_.checks_aged_until.value_or(now_) - check.finished_at > *limit && waited_for(check);
  }

  void judge_one(const Check& check) {
    if (forced() && !unskippable_.contains(&check)) {
      if (!passed(check) || outdated(check)) findings_.skipped.push_back(check.name);
    } else if (failed(check)) {
      judge_failure(check);
    } else if (passed(check)) {
      if (outdated(check)) findings_.too_old.push_back(&check);
    } else if (check.absence != Absence::none) {
      if (waited_for(check)) wait_on(check, findings_.absent);
    } else if (waited_for(check)) {
      wait_on(check, awaits_approval(check) ? findings_.unapproved_runs : findings_.pending);
    }
  }

  void wait_on(const Check& check, std::vector<const Check*>& list) {
    list.push_back(&check);
    if (mandate_of(check) != MandatedBy::nothing) findings_.mandatory_unfinished = true;
  }

  [[nodiscard]] std::optional<NoExcuse> bar_to_ignoring(const Check& check) const {
    const bool cancelled = check.outcome == Outcome::cancelled;
    if (check.kind == CheckKind::workflow && !cancelled) return NoExcuse::broken_workflow;
    if (unskippable_.contains(&check)) return NoExcuse::never_skip;
    if (cancelled && holds_back_mandatory(check)) return NoExcuse::mandatory_cancelled;
    if (options_.mode == MergeMode::ignore_current && !options_.may_ignore_mandatory && holds_back_mandatory(check)) {
      return NoExcuse::mandatory_without_right;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool holds_back_mandatory(const Check& failure) const {
    return mandate_of(failure) != MandatedBy::nothing || kept_mandatory_jobs_from_running(failure);
  }

  void stop_on(const Check& check, NoExcuse why) {
    findings_.failures.push_back(
        {&check, mandate_of(check), why, !bar_to_ignoring(check), holds_back_mandatory(check)});
  }

  void judge_failure(const Check& check) {
    const auto bar = bar_to_ignoring(check);
    // Only a job or an outside check has a log that could show it to be unrelated.
    const auto found = check.kind == CheckKind::workflow ? FailureClass::new_failure
                                                         : check.failure_class.value_or(FailureClass::new_failure);
    if (options_.mode == MergeMode::ignore_current && !bar && includes(options_.ignored, check.name)) {
      findings_.skipped.push_back(check.name);
    } else if (found == FailureClass::undiagnosed && !green() && !forced()) {
      wait_on(check, findings_.undiagnosed);
    } else if (found == FailureClass::undiagnosed || found == FailureClass::new_failure ||
               bar == NoExcuse::never_skip) {
      stop_on(check, bar.value_or(NoExcuse::none_offered));
    } else if (green()) {
      stop_on(check, NoExcuse::green_asked);
    } else if (kept_mandatory_jobs_from_running(check)) {
      stop_on(check, NoExcuse::kept_jobs_from_running);
    } else if (found == FailureClass::unstable) {
      findings_.tolerated.push_back(check.name);
    } else if (!rule_.ignore_flaky_failures) {
      stop_on(check, NoExcuse::strict_rule);
    } else {
      unrelated_.push_back(&check);
    }
  }

  [[nodiscard]] bool kept_mandatory_jobs_from_running(const Check& failure) const {
    if (failure.kind != CheckKind::job) return false;
    const auto& run = runs_.at(failure.run_id);
    const auto needs_it = [&](const Check* job) {
      return job->needs_known ? includes(job->kept_back_by, failure.name) : seems_to_need(*job, failure);
    };
    if (std::ranges::any_of(run.skipped_mandatory_jobs, needs_it)) return true;

    const auto workflow = std::string(split(failure.name, " / ").front()) + " / ";
    const auto never_came = [&](const MissingCheck& missing) { return missing.name.starts_with(workflow); };
    return !run.unfinished && std::ranges::any_of(findings_.missing, never_came);
  }

  void limit_unrelated_failures() {
    const bool too_many = std::cmp_greater(unrelated_.size(), settings_.merge.max_unrelated_failures);
    for (const auto* check : unrelated_) {
      if (too_many) {
        stop_on(*check, NoExcuse::too_many);
      } else if (outdated(*check)) {
        findings_.too_old.push_back(check);
      } else {
        findings_.tolerated.push_back(check->name);
      }
    }
  }

  void leave_out_runs_with_listed_jobs() {
    std::set<std::int64_t> listed;
    for (const auto* check : findings_.pending) {
      if (check->kind == CheckKind::job) listed.insert(check->run_id);
    }
    std::erase_if(findings_.pending, [&](const Check* check) {
      return check->kind == CheckKind::workflow && listed.contains(check->run_id);
    });
  }

  const std::vector<Check>& checks_;
  const Rule& rule_;
  const Settings& settings_;
  const MergeOptions& options_;
  Instant now_;
  const BaseChecks& base_;

  std::set<std::string> required_;
  std::map<const Check*, MandatedBy> mandates_;
  std::set<const Check*> unskippable_;
  std::map<std::int64_t, RunState> runs_;
  std::vector<const Check*> unrelated_;
  CheckFindings findings_;
};

}  // namespace

Readiness CheckFindings::readiness() const {
  if (!failures.empty() || !too_old.empty()) return Readiness::blocked;
  if (std::ranges::any_of(absent, &Check::needs_a_new_run)) return Readiness::blocked;
  const bool done =
      missing.empty() && absent.empty() && pending.empty() && undiagnosed.empty() && unapproved_runs.empty();
  return done && !nothing_reported ? Readiness::ready : Readiness::waiting;
}

CheckFindings judge_checks(const std::vector<Check>& checks, const Rule& rule, const Settings& settings,
                           const MergeOptions& options, Instant now, const BaseChecks& base) {
  return CheckJudge(checks, rule, settings, options, now, base).judge();
}

}  // namespace mergebot
