#include "core/queue/ruling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/markdown.hpp"
#include "core/queue/wording.hpp"

namespace mergebot::queue {
namespace {

using Checks = std::vector<Check>;

/// Forges give up on a job that finds no runner within a day, so by then something is lost.
constexpr Duration longest_wait_for_runners = std::chrono::days(2);
/// A run that skips every job may have a twin that is about to start.
constexpr Duration patience_with_skipped_jobs = std::chrono::minutes(5);
/// Workflows of one push appear within seconds of one another.
constexpr Duration time_for_runs_to_appear = std::chrono::seconds(5);

bool is_required(const Check& check, const Strings& names) { return any_selects(names, check.name); }

bool is_unfinished(const Check& check) { return !passed(check) && !failed(check); }
bool is_unstable(const Check& check) { return check.failure_class == FailureClass::unstable; }
bool is_undiagnosed(const Check& check) { return check.failure_class == FailureClass::undiagnosed; }

bool keeps_back(const Check& check, const Checks& checks, const Strings& names) {
  return std::ranges::any_of(checks, [&](const Check& each) {
    return each.workflow_path == check.workflow_path && includes(each.kept_back_by, check.name) &&
           is_required(each, names);
  });
}

bool only_unstable_jobs_go_on(const Check& run, const Checks& checks) {
  bool some = false;
  for (const auto& job : checks) {
    if (job.kind != CheckKind::job || job.run_id != run.run_id || !is_unfinished(job)) continue;
    if (!is_unstable(job)) return false;
    some = true;
  }
  return some;
}

/// Makes what ejects nobody neutral. An unstable job is waited for only while nothing else has passed, or when it is
/// run again because required jobs need it.
Checks with_excuses(const Trial& trial, const Checks& checks, const Strings& names) {
  const bool something_passed = std::ranges::any_of(checks, [&](const Check& check) {
    return check.outcome == Outcome::success && !is_unstable(check) && (names.empty() || is_required(check, names));
  });
  const auto is_excused = [&](const Check& check) {
    if (failed(check)) {
      return (is_unstable(check) || check.failure_class == FailureClass::quarantined) &&
             !keeps_back(check, checks, names);
    }
    return is_unfinished(check) && something_passed && trial.rerun_checks.empty() &&
           (check.kind == CheckKind::workflow ? only_unstable_jobs_go_on(check, checks) : is_unstable(check));
  };
  auto counted = checks;
  for (auto& check : counted) {
    if (is_excused(check)) check.outcome = Outcome::neutral;
  }
  return counted;
}

struct Required {
  Checks failures;
  Checks unfinished;
  Strings missing;
  Strings skipped;
};

Required sort_required(const Checks& checks, const Strings& names, const Settings& settings, const BaseChecks& base,
                       bool every_check) {
  Required required;
  for (const auto& check : checks) {
    if (passed(check) || (!every_check && !bears_on_trial(check, checks, names))) continue;
    (failed(check) ? required.failures : required.unfinished).push_back(check);
  }
  for (const auto& name : names) {
    if (select_checks(name, checks, settings.ci.sources, base).missing) {
      required.missing.push_back(name);
    } else if (required_outcome({name}, checks, settings.ci.sources, base) == Outcome::skipped) {
      required.skipped.push_back(name);
    }
  }
  return required;
}

Ruling ruled_failed(std::string why) { return {.result = Result::failed, .failure = std::move(why)}; }

/// A job that was cancelled or flaked beside one that really failed says nothing of whose fault that is.
Strings telling_names(const Checks& failures) {
  Strings names;
  for (const auto& check : failures) {
    if (check.outcome != Outcome::cancelled && check.failure_class != FailureClass::flaky) names.push_back(check.name);
  }
  return names.empty() ? mapped(failures, &Check::name) : names;
}

Ruling ruled_failed(const Checks& failures, bool second_time) {
  return {
      Result::failed,
      fmt::format("These checks failed{}:\n{}", second_time ? ", after one re-run" : "", list_of_failures(failures)),
      telling_names(failures)};
}

/// The old failure stays in sight until its re-run has begun.
bool gets_a_second_chance(const Check& check, const Trial& trial) {
  if (check.run_id == 0) return false;
  if (!trial.rerun_checks.empty()) {
    // A run that ended without jobs has no id that changes, so only its time tells a second failure from the first.
    return std::ranges::find(trial.rerun_checks, check.id) != trial.rerun_checks.end() &&
           (check.id != 0 || check.finished_at <= trial.started_at);
  }
  return check.outcome == Outcome::cancelled ||
         check.failure_class.value_or(FailureClass::new_failure) != FailureClass::new_failure;
}

bool run_goes_on(std::int64_t run, const Checks& checks) {
  return std::ranges::any_of(checks,
                             [&](const Check& each) { return each.run_id == run && each.outcome == Outcome::pending; });
}

/// There is one round of re-runs, so it waits for the last failure. Nothing of a run that goes on can be run again.
void plan_reruns(Ruling& ruling, const Trial& trial, const Required& required, const Checks& checks) {
  const auto too_early = [&](const Check& check) { return is_undiagnosed(check) || run_goes_on(check.run_id, checks); };
  if (trial.rerun_checks.empty() &&
      (!required.unfinished.empty() || std::ranges::any_of(required.failures, too_early))) {
    return;
  }
  for (const auto& check : required.failures) {
    if (too_early(check)) continue;
    ruling.rerun_runs.insert(check.run_id);
    ruling.rerun_checks.push_back(check.id);
  }
}

std::string where_ci_must_run(const Trial& trial) {
  return fmt::format("CI has to run on pushes to `{}**`; if this PR did not change that, ask an admin to look.",
                     trial.purpose == Purpose::try_run ? try_prefix : branch_prefix);
}

/// Keeps the first of a trial's time limits to run out.
class Limits {
 public:
  void add(Instant deadline, std::string failure, Strings hung = {}) {
    if (deadline >= deadline_) return;
    deadline_ = deadline;
    failed_ = {Result::failed, std::move(failure), std::move(hung)};
  }

  /// A job that is waiting for a runner can start unheard, so it looks again when that one's time could be up.
  [[nodiscard]] Ruling apply_to(Ruling ruling, Duration timeout, Instant now) const {
    if (now >= deadline_) return failed_;
    ruling.deadline = std::min(deadline_, now + timeout);
    return ruling;
  }

 private:
  Instant deadline_ = Instant::max();
  Ruling failed_;
};

Limits limits_of(const Trial& trial, Instant since, const Required& required, const Checks& checks,
                 const Settings& settings) {
  const auto timeout = settings.queue.timeout;
  const auto too_long = [&](const Check& check) {
    return fmt::format("After {} (`queue.timeout`), {} had not passed.", format_duration(timeout),
                       markdown::link(markdown::code(check.name), check.url));
  };
  Limits limits;
  limits.add(since + timeout + longest_wait_for_runners,
             fmt::format("No runner took its jobs within {}.", format_duration(longest_wait_for_runners)));
  for (const auto& check : required.unfinished) {
    if (check.kind == CheckKind::workflow || check.started_at == Instant{}) continue;
    limits.add(std::max(since, check.started_at) + timeout, too_long(check), {check.name});
  }
  // A job that waits on others has no check yet, so nothing is missing while a workflow runs.
  if (std::ranges::any_of(checks, [](const Check& each) { return each.run_id != 0 && is_unfinished(each); }))
    return limits;
  for (const auto& check : required.failures) limits.add(std::max(since, check.finished_at) + timeout, too_long(check));
  const auto start_timeout = settings.merge.start_timeout;
  if (!required.missing.empty()) {
    limits.add(
        since + start_timeout,
        fmt::format("After {} (`merge.start_timeout`), these checks had not started: {}. {}",
                    format_duration(start_timeout), markdown::code_list(required.missing), where_ci_must_run(trial)));
  }
  if (!required.skipped.empty() && required.failures.empty()) {
    limits.add(since + std::min(start_timeout, patience_with_skipped_jobs),
               fmt::format("These checks were skipped, which shows nothing: {}. {}",
                           markdown::code_list(required.skipped), where_ci_must_run(trial)));
  }
  return limits;
}

bool is_green(const Strings& names, const Checks& checks, const Settings& settings, const BaseChecks& base) {
  return !names.empty() && required_outcome(names, checks, settings.ci.sources, base) == Outcome::success;
}

}  // namespace

bool bears_on_trial(const Check& check, const Checks& checks, const Strings& names) {
  return is_required(check, names) || (failed(check) && keeps_back(check, checks, names));
}

void apply_needs(Checks& checks, const WorkflowFiles& files) {
  for (auto& skipped : checks) {
    const auto file = skipped.kept_back_by.empty() ? files.end() : files.find(skipped.workflow_path);
    const auto* job = file == files.end() ? nullptr : file->second.job_behind(skipped.job);
    if (job == nullptr) continue;
    const auto needed = file->second.with_needs(*job);
    std::erase_if(skipped.kept_back_by, [&](const std::string& name) {
      const auto failure = std::ranges::find(checks, name, &Check::name);
      const auto* other = failure == checks.end() ? nullptr : file->second.job_behind(failure->job);
      return other != nullptr && std::ranges::count(needed, other) == 0;
    });
  }
}

Ruling rule_on(const Trial& trial, const Checks& checks, const Strings& names, const Settings& settings, Instant now,
               const BaseChecks& base) {
  const auto counted = with_excuses(trial, checks, names);
  const auto required = sort_required(counted, names, settings, base, false);
  if (required.failures.empty() && is_green(names, counted, settings, base)) return {.result = Result::passed};
  const bool may_yet_pass = std::ranges::all_of(required.failures, [&](const Check& check) {
    return is_undiagnosed(check) || gets_a_second_chance(check, trial);
  });
  if (!may_yet_pass) return ruled_failed(required.failures, !trial.rerun_checks.empty());

  Ruling ruling;
  plan_reruns(ruling, trial, required, checks);
  // A re-run gets its full time, whether it is ours or somebody runs a passed check again.
  const bool starts_anew = trial.result == Result::passed || (!ruling.rerun_runs.empty() && trial.rerun_checks.empty());
  return limits_of(trial, starts_anew ? now : trial.started_at, required, counted, settings)
      .apply_to(std::move(ruling), settings.queue.timeout, now);
}

Ruling rule_on_try(const Trial& trial, const Checks& checks, const Strings& names, const Settings& settings,
                   Instant now) {
  const auto counted = with_excuses(trial, checks, names);
  const auto required = sort_required(counted, names, settings, {}, true);
  const bool settled = required.unfinished.empty() && std::ranges::none_of(required.failures, is_undiagnosed);
  if (settled && !required.failures.empty()) return ruled_failed(required.failures, false);
  if (names.empty() &&
      std::ranges::all_of(counted, [](const Check& each) { return each.outcome == Outcome::skipped; })) {
    if (now < trial.started_at + settings.merge.start_timeout)
      return {.deadline = trial.started_at + settings.merge.start_timeout};
    return ruled_failed(fmt::format("After {} (`merge.start_timeout`), no check had run. {}",
                                    format_duration(settings.merge.start_timeout), where_ci_must_run(trial)));
  }
  if (settled && required.missing.empty() && required.skipped.empty()) {
    const auto complete_at = std::ranges::max(counted, {}, &Check::finished_at).finished_at + time_for_runs_to_appear;
    return !names.empty() || now >= complete_at ? Ruling{.result = Result::passed} : Ruling{.deadline = complete_at};
  }
  auto ruling =
      limits_of(trial, trial.started_at, required, counted, settings).apply_to({}, settings.queue.timeout, now);
  if (ruling.result == Result::failed && !required.failures.empty()) {
    ruling.failure += " " + ruled_failed(required.failures, false).failure;
  }
  return ruling;
}

bool stands_for_a_candidate(const Pull& pull, const Checks& checks, const Strings& names, const Settings& settings) {
  return !pull.from_fork && is_green(names, checks, settings, {}) &&
         std::ranges::none_of(checks, [&](const Check& check) {
           return is_required(check, names) && check.outcome != Outcome::success;
         });
}

Instant end_of_patience(const Trial& failed, Instant compared_at, bool started, const Settings& settings) {
  if (started) return compared_at + settings.queue.timeout;
  const auto twice = std::max(2 * (failed.failed_at - failed.started_at), time_for_runs_to_appear);
  return compared_at + std::min(twice, settings.merge.start_timeout);
}

}  // namespace mergebot::queue
