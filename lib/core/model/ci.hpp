#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/pull.hpp"

/// CI results as the forge reports them. core/gate/checks.hpp folds them into the checks that count.
namespace mergebot {

/// Anything unfinished is `pending`. A commit status in `error` is a `failure`.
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

struct WorkflowRun {
  std::int64_t id = 0;
  std::int64_t suite_id = 0;
  std::string name;
  std::string path;   // ".github/workflows/pull.yml"
  std::string event;  // "push", "pull_request", ...
  std::string branch;
  Sha head;
  int attempt = 1;
  Outcome outcome = Outcome::pending;
  std::string url;
  Instant created_at;
  Instant updated_at;
};

constexpr std::string_view slug_of_actions = "github-actions";

/// An Actions job is a check run of that app, under the same id.
struct CheckRun {
  std::int64_t id = 0;
  std::int64_t suite_id = 0;
  std::string name;
  std::string app;  // its slug
  Sha head;
  Outcome outcome = Outcome::pending;
  std::string url;
  Instant started_at;
  Instant completed_at;  // the epoch while pending
};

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

}  // namespace mergebot
