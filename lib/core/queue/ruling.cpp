#include "core/queue/ruling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/markdown.hpp"
#include "core/checks/check_names.hpp"

namespace mergebot::queue {
namespace {

using CheckList = std::vector<const Check*>;

constexpr std::size_t most_checks_shown = 10;

struct Required {
  CheckList failures;
  Strings unfinished;
  Strings missing;
};

Required sort_required(const std::vector<Check>& checks, const Settings& settings) {
  Required required;
  for (const auto& check : checks) {
    if (passed(check) || !bears_on_candidate(check, checks, settings.queue)) continue;
    if (failed(check)) {
      required.failures.push_back(&check);
    } else {
      required.unfinished.push_back(check.name);
    }
  }
  for (const auto& name : settings.queue.checks) {
    if (select_checks(name, checks, settings.ci.sources).missing) required.missing.push_back(name);
  }
  return required;
}

Ruling ruled_failed(std::string why) { return {.result = Result::failed, .failure = std::move(why)}; }

std::string list_failures(const CheckList& failures, bool second_time) {
  std::string text = second_time ? "These checks failed, after one re-run:\n" : "These checks failed:\n";
  for (std::size_t i = 0; i < std::min(failures.size(), most_checks_shown); ++i) {
    const auto& check = *failures[i];
    text += "\n- " + markdown::link(markdown::code(check.name), check.url);
    if (check.outcome != Outcome::failure) text += fmt::format(" ({})", name_of(check.outcome));
    if (!check.failure_line.empty()) text += ": " + markdown::code(check.failure_line);
  }
  if (failures.size() > most_checks_shown) text += fmt::format("\n- and {} more", failures.size() - most_checks_shown);
  return text;
}

/// The old failure stays in sight until its re-run has begun.
bool gets_a_second_chance(const Check& check, const Trial& trial) {
  if (check.run_id == 0) return false;
  if (!trial.rerun_checks.empty()) {
    // A run that ended without jobs has no id that changes, so only its time tells a second failure from the first.
    return std::ranges::find(trial.rerun_checks, check.id) != trial.rerun_checks.end() &&
           (check.id != 0 || check.finished_at <= trial.started_at);
  }
  return check.outcome == Outcome::cancelled || check.failure_class == FailureClass::flaky;
}

bool run_goes_on(std::int64_t run, const std::vector<Check>& checks) {
  return std::ranges::any_of(checks,
                             [&](const Check& each) { return each.run_id == run && each.outcome == Outcome::pending; });
}

/// There is one round of re-runs, so it waits for the last failure. GitHub re-runs nothing of a run that goes on.
void plan_reruns(Ruling& ruling, const Trial& trial, const Required& required, const std::vector<Check>& checks) {
  const auto too_early = [&](const Check* check) {
    return check->failure_class == FailureClass::undiagnosed || run_goes_on(check->run_id, checks);
  };
  if (trial.rerun_checks.empty() &&
      (!required.unfinished.empty() || std::ranges::any_of(required.failures, too_early))) {
    return;
  }
  for (const auto* check : required.failures) {
    if (too_early(check)) continue;
    ruling.rerun_runs.insert(check->run_id);
    ruling.rerun_checks.push_back(check->id);
  }
}

std::string never_started(const Strings& missing, Duration limit) {
  return fmt::format(
      "After {} (`merge.start_timeout`), these checks had not started: {}. Each name in `queue.checks` needs a "
      "workflow that runs on pushes to `{}**`; if this PR did not change that, ask an admin to look.",
      format_duration(limit), markdown::code_list(missing), branch_prefix);
}

}  // namespace

bool is_required(const Check& check, const QueueSettings& settings) {
  return std::ranges::any_of(settings.checks, [&](const std::string& name) { return selects_check(name, check.name); });
}

bool bears_on_candidate(const Check& check, const std::vector<Check>& checks, const QueueSettings& settings) {
  const auto was_kept_from_running = [&](const Check& each) {
    return each.run_id == check.run_id && each.outcome == Outcome::skipped && is_required(each, settings);
  };
  return is_required(check, settings) ||
         (failed(check) && check.run_id != 0 && std::ranges::any_of(checks, was_kept_from_running));
}

Ruling rule_on(const Trial& trial, const std::vector<Check>& checks, const Settings& settings, Instant now) {
  const auto outcome = required_outcome(settings.queue.checks, checks, settings.ci.sources);
  const auto required = sort_required(checks, settings);
  if (outcome == Outcome::success && required.failures.empty() && !settings.queue.checks.empty())
    return {.result = Result::passed};
  // Somebody is running a passed check again, and it gets its full time.
  const auto started_at = trial.result == Result::passed ? now : trial.started_at;
  const bool excused = std::ranges::all_of(required.failures, [&](const Check* check) {
    return check->failure_class == FailureClass::undiagnosed || gets_a_second_chance(*check, trial);
  });
  if (!excused) return ruled_failed(list_failures(required.failures, !trial.rerun_checks.empty()));

  Ruling ruling{.deadline = started_at + settings.queue.timeout};
  plan_reruns(ruling, trial, required, checks);
  if (!ruling.rerun_runs.empty() && trial.rerun_checks.empty()) return ruling;
  if (now >= started_at + settings.queue.timeout) {
    auto names = required.unfinished;
    names.insert(names.end(), required.missing.begin(), required.missing.end());
    for (const auto* check : required.failures) names.push_back(check->name);
    return ruled_failed(fmt::format("After {} (`queue.timeout`), these checks had not passed: {}.",
                                    format_duration(settings.queue.timeout),
                                    markdown::code_list(names.empty() ? settings.queue.checks : names)));
  }
  // A job that waits on others has no check yet, so nothing is missing while a workflow runs.
  const bool workflow_runs = std::ranges::any_of(
      checks, [](const Check& each) { return each.kind == CheckKind::workflow && each.outcome == Outcome::pending; });
  if (!required.missing.empty() && !workflow_runs) {
    const auto limit = settings.merge.start_timeout;
    if (now >= started_at + limit) return ruled_failed(never_started(required.missing, limit));
    ruling.deadline = started_at + std::min(limit, settings.queue.timeout);
  }
  return ruling;
}

bool stands_for_a_candidate(const Pull& pull, const std::vector<Check>& checks, const Settings& settings) {
  return !pull.from_fork && !settings.queue.checks.empty() &&
         required_outcome(settings.queue.checks, checks, settings.ci.sources) == Outcome::success &&
         std::ranges::none_of(checks, [&](const Check& check) {
           return is_required(check, settings.queue) && check.outcome != Outcome::success;
         });
}

std::string blame_text(const Lineup& lineup, int length) {
  const auto& trial = lineup.trial(length);
  auto base = fmt::format("{} at {}", markdown::code(lineup.queue.branch), lineup.queue.tip);
  Strings ahead;
  for (const int pull : lineup.pulls_in(length - 1)) ahead.push_back(fmt::format("#{}", pull));
  if (!ahead.empty()) base += fmt::format(" and {}, which passed without it", join(ahead, ", "));
  return fmt::format(
      "This {} leaves the merge queue. It was tested as {}, on top of {}.\n\n{}\n\n"
      "To see what the queue tested, rebase onto {}, which may have changed since this PR's own CI ran.",
      lineup.entry(length).pulls.size() > 1 ? "stack" : "PR", trial.commit, base, trial.failure,
      markdown::code(lineup.queue.branch));
}

std::string held_by_conflict(const Strings& paths) {
  return fmt::format("It conflicts with a PR ahead of it in {}, so it waits for that one to land or leave.",
                     markdown::code_list(paths));
}

std::string held_as_empty() {
  return "The PRs ahead of it already make the same change, so it waits for them to land or leave.";
}

std::string held_by_shared_pull(int pull) {
  return fmt::format("#{} is part of a merge ahead of it, so it waits for that one to land or leave.", pull);
}

}  // namespace mergebot::queue
