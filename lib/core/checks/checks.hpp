#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/ci.hpp"

namespace mergebot {

enum class CheckKind {
  job,       // "workflow / job"
  app,       // another app's check run
  status,    // a commit status
  workflow,  // a run that its jobs do not account for: unfinished, awaiting approval, or failed with no failed job
};

enum class FailureClass {
  undiagnosed,  // its log has not been read yet, or it is about to be run again: the gate waits
  new_failure,
  flaky,
  broken_trunk,
  quarantined,
  unstable,  // the one class that a pending check can have too
};

/// Why an expected check has no result that counts.
enum class Absence {
  none,
  not_started,
  former_base,  // it ran only before the PR's base was changed
  other_pull,   // it ran only for another PR with this head
  draft,        // it was skipped while the PR was a draft
  stacked,      // it runs for the branch on which the PR would land, but not for the PR's base
};

/// One result that counts, or one that is expected. Several can have one name, and then all count.
struct Check {
  std::string name;
  CheckKind kind = CheckKind::job;
  Outcome outcome = Outcome::pending;
  std::string app;            // the slug of the app that reported it, if one did
  std::string workflow_path;  // for jobs and workflows
  std::int64_t id = 0;        // of the check run or status
  std::int64_t run_id = 0;    // for jobs and workflows
  std::string url;
  Instant finished_at;
  Instant started_at;    // the epoch while it waits for a runner, and for workflows
  std::string event;     // for jobs and workflows
  std::string job;       // a job's name without its workflow's
  std::string reporter;  // the login that set a status

  // Of a pending check.
  Absence absence = Absence::none;
  bool needs_a_new_run = false;  // it is absent, and will not start by itself
  bool after_failure = false;    // it has failed on this commit, and may pass this time

  // Of a skipped job: the failed jobs of its run that it needs or, if no file tells, all of them.
  Strings kept_back_by;
  bool needs_known = false;

  // From diagnosis. A failure without a class is judged as new.
  std::optional<FailureClass> failure_class;
  std::string failure_line;
  std::string evidence;  // Markdown: why it has that class
};

/// "success", "timed_out", ...; and back.
[[nodiscard]] std::string_view name_of(Outcome outcome);
[[nodiscard]] std::optional<Outcome> outcome_named(std::string_view name);
/// "new", "flaky", "broken_trunk", "quarantined", "unstable"; an undiagnosed failure shows as "new".
[[nodiscard]] std::string_view name_of(FailureClass failure_class);

/// "pull / test" for "pull / test (cpu, 1, 2)".
[[nodiscard]] std::string_view without_matrix(std::string_view check_name);

/// These two hold for what was skipped, which blocks nothing although it proves nothing.
[[nodiscard]] bool is_passing(Outcome outcome);
[[nodiscard]] bool passed(const Check& check);
[[nodiscard]] bool failed(const Check& check);
/// A workflow run that a maintainer has yet to allow. It has neither passed nor failed.
[[nodiscard]] bool awaits_approval(const Check& check);
/// A job that was reported before its run. It is pending, and its name lacks the workflow's.
[[nodiscard]] bool awaits_its_run(const Check& check);

/// The checks of a commit, sorted by name: for each workflow file and event, each job's latest result that really ran;
/// other apps' latest check runs; and the latest status of each context. The bot's own check is left out.
/// For a PR's head, weigh_evidence() knows more.
[[nodiscard]] std::vector<Check> fold_checks(const CiReport& report, std::string_view own_login);

}  // namespace mergebot
