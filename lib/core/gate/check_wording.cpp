#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/markdown.hpp"
#include "core/gate/wording.hpp"

namespace mergebot {
namespace {

constexpr std::size_t most_failures_in_full = 25;
constexpr std::size_t most_failures_by_name = 100;

std::string check_with_link(const Check& check) { return markdown::link(markdown::code(check.name), check.url); }

std::string some_check_names(const std::vector<const Check*>& checks) {
  Strings names;
  for (const auto* check : checks) {
    if (names.empty() || names.back() != check->name) names.push_back(check->name);
  }
  return markdown::code_list(names);
}

std::string mandate_in_words(MandatedBy by, std::string_view rule) {
  if (by == MandatedBy::protection) return "required by the base's protection";
  return "mandatory under " + (by == MandatedBy::rule ? "rule " + markdown::code(rule) : "`merge.start_ci`");
}

std::string_view how_it_ended(const Check& check) {
  switch (check.outcome) {
    case Outcome::cancelled: return "was cancelled";
    case Outcome::timed_out: return "timed out";
    case Outcome::action_required: return "asks for action";
    case Outcome::startup_failure: return "did not start";
    case Outcome::stale: return "never finished";
    default: return "failed";
  }
}

std::string no_excuse_in_words(const StoppingFailure& failure, std::string_view rule, const Settings& settings) {
  constexpr std::string_view unrelated = "It looks unrelated to this PR, but";
  switch (failure.why) {
    case NoExcuse::broken_workflow:
      return fmt::format("No job accounts for that, so look for an error in {}.",
                         markdown::code(failure.check->workflow_path));
    case NoExcuse::never_skip: return "It is in `merge.never_skip`, so no flag skips it.";
    case NoExcuse::mandatory_cancelled: return "It has to run again: `-i` does not ignore it.";
    case NoExcuse::mandatory_without_right:
      return fmt::format("Ignoring it needs the right `ignore_mandatory`, which is for {}.",
                         markdown::code_list(settings.permissions.ignore_mandatory));
    case NoExcuse::green_asked: return fmt::format("{} `-g` tolerates no failure.", unrelated);
    case NoExcuse::strict_rule:
      return fmt::format("{} rule {} has `ignore_flaky_failures: false`.", unrelated, markdown::code(rule));
    case NoExcuse::kept_jobs_from_running: return fmt::format("{} it kept mandatory jobs from running.", unrelated);
    case NoExcuse::too_many:
      return fmt::format("{} `merge.max_unrelated_failures` allows only {}.", unrelated,
                         settings.merge.max_unrelated_failures);
    case NoExcuse::none_offered: break;
  }
  return "";
}

std::string failure_in_words(const StoppingFailure& failure, std::string_view rule, const Settings& settings) {
  const auto& check = *failure.check;
  auto text = fmt::format("{} {}", check_with_link(check), how_it_ended(check));
  if (failure.mandated_by != MandatedBy::nothing) {
    text += fmt::format(" ({})", mandate_in_words(failure.mandated_by, rule));
  }
  text += check.failure_line.empty() ? "." : fmt::format(": {}.", markdown::code(check.failure_line));
  const auto no_excuse = no_excuse_in_words(failure, rule, settings);
  return no_excuse.empty() ? text : fmt::format("{} {}", text, no_excuse);
}

Blocker failures_blocker(const std::vector<StoppingFailure>& failures, std::string_view rule,
                         const Settings& settings) {
  Strings lines;
  Strings others;
  for (const auto& failure : failures) {
    if (lines.size() < most_failures_in_full) {
      lines.push_back(failure_in_words(failure, rule, settings));
    } else {
      others.push_back(failure.check->name);
    }
  }
  if (!others.empty()) lines.push_back(fmt::format("Also {}.", markdown::code_list(others, most_failures_by_name)));

  const bool has_jobs =
      std::ranges::any_of(failures, [](const StoppingFailure& each) { return each.check->kind == CheckKind::job; });
  std::string next_step = has_jobs ? "Push a fix, or run the failed jobs again with `@bot retry`."
                                   : "Mend the cause and have the check run again.";
  if (std::ranges::all_of(failures, &StoppingFailure::ignorable)) {
    next_step += " If this PR is not to blame, `@bot merge -i` ignores what is failing now.";
    if (std::ranges::any_of(failures, &StoppingFailure::needs_right)) {
      next_step += " For a mandatory check that needs the right `ignore_mandatory`.";
    }
  }
  return {BlockerKind::check_failed, cause_with_list(counted_noun(failures.size(), "check") + " failed:", lines),
          next_step};
}

Blocker missing_checks_blocker(const std::vector<MissingCheck>& missing, std::string_view rule,
                               const Settings& settings) {
  Strings lines;
  for (const auto& [name, by, sources] : missing) {
    auto line = fmt::format("{} ({}", markdown::code(name), mandate_in_words(by, rule));
    if (settings.ci.sources.contains(name)) {
      line += "; `ci.sources` takes it only from " + markdown::code_list(sources);
    } else if (!sources.empty()) {
      line += fmt::format("; it counts only from {}, as on the base, unless `ci.sources` names another",
                          markdown::code_list(sources));
    }
    lines.push_back(line + ")");
  }
  return {
      BlockerKind::check_missing,
      cause_with_list(fmt::format("{} not started:", counted_noun(missing.size(), "mandatory check") +
                                                         (missing.size() == 1 ? " has" : " have")),
                      lines),
      "If a check never starts, see that its workflow runs for this PR, or ask an admin whether its name has changed."};
}

/// Running a run again would repeat its event, with the base and the draft state of that time.
void add_absence_blockers(const std::vector<const Check*>& absent, std::vector<Blocker>& blockers) {
  const std::string new_run =
      "To start a new run, push a commit, comment `@bot merge -r` if the base has moved, or close and reopen the PR. "
      "Running the old run again would test the same as before.";
  const std::array<std::tuple<Absence, std::string_view, std::string>, 5> causes{{
      {Absence::former_base, "CI ran only against this PR's former base", new_run},
      {Absence::other_pull, "CI ran only for another PR with this head",
       "Runs are told apart by the title, so give this PR one of its own. " + new_run},
      {Absence::draft, "CI was skipped while this PR was a draft", new_run},
      {Absence::stacked, "CI for the branch on which this stack would land does not run for this PR's base",
       "Land the PRs below it, change its base and push. Or let the workflow's `branches` take the stack's branches."},
      {Absence::not_started, "CI that runs for this PR has yet to start",
       "If it does not start, push a commit whose message does not skip CI."},
  }};
  for (const auto& [absence, cause, next_step] : causes) {
    auto checks = absent;
    std::erase_if(checks, [why = absence](const Check* check) { return check->absence != why; });
    if (checks.empty()) continue;
    const bool stuck = std::ranges::any_of(checks, &Check::needs_a_new_run);
    blockers.push_back({stuck ? BlockerKind::check_too_old : BlockerKind::check_missing,
                        fmt::format("{}: {}.", cause, some_check_names(checks)), next_step});
  }
}

}  // namespace

std::vector<Blocker> check_blockers(const CheckFindings& findings, std::string_view rule, const Settings& settings) {
  std::vector<Blocker> blockers;
  if (!findings.failures.empty()) blockers.push_back(failures_blocker(findings.failures, rule, settings));
  if (!findings.too_old.empty()) {
    blockers.push_back({BlockerKind::check_too_old,
                        fmt::format("These results are older than {} (`merge.max_check_age`): {}.",
                                    format_duration(settings.merge.max_check_age.value_or(Duration{})),
                                    some_check_names(findings.too_old)),
                        "Run them again, or comment `@bot merge -r` to rebase and test afresh."});
  }
  if (!findings.missing.empty()) {
    blockers.push_back(missing_checks_blocker(findings.missing, rule, settings));
  } else if (findings.nothing_reported) {
    blockers.push_back({BlockerKind::check_missing, "No check has started on this commit.",
                        "If this repository has no CI, an admin can set `merge.allow_no_checks`."});
  }
  add_absence_blockers(findings.absent, blockers);
  if (!findings.pending.empty()) {
    blockers.push_back(
        {BlockerKind::check_pending, fmt::format("Waiting for {}: {}.", counted_noun(findings.pending.size(), "check"),
                                                 some_check_names(findings.pending))});
  }
  if (!findings.undiagnosed.empty()) {
    blockers.push_back({BlockerKind::check_pending, fmt::format("Finding out whether this PR caused the failure of {}.",
                                                                some_check_names(findings.undiagnosed))});
  }
  if (!findings.unapproved_runs.empty()) {
    const auto lines = mapped(findings.unapproved_runs, [](const Check* run) { return check_with_link(*run); });
    blockers.push_back({BlockerKind::workflow_approval,
                        cause_with_list("These workflows await a maintainer's approval before they can run:", lines),
                        "Ask someone with write access to approve the runs."});
  }
  return blockers;
}

}  // namespace mergebot
