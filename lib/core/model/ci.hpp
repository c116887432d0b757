#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/pull.hpp"

/// CI results in the one shape that every adapter gives them. core/checks decides which of them count.
namespace mergebot {

/// Anything unfinished is `pending`. A commit status in `error` is a `failure`. What never ran is `skipped`.
enum class Outcome {
  pending,
  success,
  neutral,
  skipped,
  failure,
  cancelled,
  timed_out,
  action_required,
  startup_failure,
  stale,
};

constexpr std::string_view own_check_name = "mergebot";

/// The event of a run in which the forge's own agent reviews or writes code. That is not CI.
constexpr std::string_view agent_event = "agent";

/// One run of a workflow file.
struct WorkflowRun {
  std::int64_t id = 0;        // a later run has a higher one
  std::int64_t suite_id = 0;  // any number but 0 that the run shares with its jobs alone
  std::string name;           // the file's `name:`, never the run's title
  std::string path;           // ".github/workflows/pull.yml"
  std::string event;          // as under `on:`: "push", "pull_request", ...
  std::string branch;         // the one pushed, or the PR's own; empty if the forge does not say
  Sha head;
  int attempt = 1;
  Outcome outcome = Outcome::pending;
  std::string url;
  Instant created_at;  // of the first attempt, which fixes what every later one tests
  Instant updated_at;
  Instant started_at;  // of the latest attempt; the epoch if the forge does not say
  int pull = 0;        // the PR that it ran for, if the forge says
  std::string title;   // else the title of that PR, if the forge says
};

/// One attempt at a job of a workflow, or a check that an app reported.
struct CheckRun {
  std::int64_t id = 0;        // a later one has a higher one
  std::int64_t suite_id = 0;  // that of its workflow run; 0 if it belongs to none
  std::string name;           // without the workflow's
  std::string app;            // who reported it, as in `ci.sources`
  Sha head;
  Outcome outcome = Outcome::pending;
  std::string url;
  Instant started_at;
  Instant completed_at;  // the epoch while pending
  int attempt = 0;       // 0 if the forge does not say
  bool queued = false;   // it still waits for a runner, whatever `started_at` says

  [[nodiscard]] bool in_workflow() const { return suite_id != 0; }
  [[nodiscard]] bool belongs_to(const WorkflowRun& run) const { return in_workflow() && suite_id == run.suite_id; }
};

/// A result from outside the forge's own CI. A job that the forge also shows as a status is not reported twice.
struct CommitStatus {
  std::int64_t id = 0;
  std::string context;
  Sha head;
  Outcome outcome = Outcome::pending;
  std::string url;
  std::string description;
  std::string creator;  // a login; "easycla[bot]" for the app "easycla"
  Instant created_at;
};

/// Everything reported on one commit, superseded runs and attempts included, in any order.
struct CiReport {
  std::vector<WorkflowRun> runs;
  std::vector<CheckRun> check_runs;
  std::vector<CommitStatus> statuses;
};

/// A check that a branch's protection requires.
struct RequiredCheck {
  std::string name;      // a whole name, or a job's without its workflow's
  bool pattern = false;  // `*` in it is any text

  bool operator==(const RequiredCheck&) const = default;
};

}  // namespace mergebot
