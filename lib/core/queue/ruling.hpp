#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/checks/check_names.hpp"
#include "core/queue/records.hpp"

/// What the checks of one trial mean. `names` are those that it must pass, from checks_for().
namespace mergebot::queue {

struct Ruling {
  Result result = Result::running;
  std::string failure;    // Markdown
  Strings failed_checks;  // those that ran and failed, or hung
  std::set<std::int64_t> rerun_runs;
  std::vector<std::int64_t> rerun_checks;
  std::optional<Instant> deadline;  // while it runs: when to look again even if nothing happens
};

/// It is required, or its failure kept a required job from running, as a broken build does.
[[nodiscard]] bool bears_on_trial(const Check& check, const std::vector<Check>& checks, const Strings& names);

/// Without the files, every failure of a run is taken to have kept its skipped jobs from running. This leaves the
/// failures that they need.
void apply_needs(std::vector<Check>& checks, const WorkflowFiles& files);

/// A candidate fails with its first job that does. A failure of the class `flaky`, or a cancelled job, is run again
/// once; an `undiagnosed` one is waited for; an `unstable` or `quarantined` one is passed over.
[[nodiscard]] Ruling rule_on(const Trial& trial, const std::vector<Check>& checks, const Strings& names,
                             const Settings& settings, Instant now, const BaseChecks& base = {});

/// A try waits for every check that starts, so that its report is whole, and runs nothing again.
[[nodiscard]] Ruling rule_on_try(const Trial& trial, const std::vector<Check>& checks, const Strings& names,
                                 const Settings& settings, Instant now);

/// Whether the checks of a PR's head leave nothing for a candidate with the same tree to show. A skipped job may be
/// one that runs only on a push, and a fork's jobs run without secrets.
[[nodiscard]] bool stands_for_a_candidate(const Pull& pull, const std::vector<Check>& checks, const Strings& names,
                                          const Settings& settings);

/// When to stop waiting for the tip's own result, and blame the PR of that failed candidate. CI that has not started
/// on the tip in twice the time that it took to fail the candidate is not going to.
[[nodiscard]] Instant end_of_patience(const Trial& failed, Instant compared_at, bool started, const Settings& settings);

}  // namespace mergebot::queue
