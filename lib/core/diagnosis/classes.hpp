#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/diagnosis/job_failures.hpp"
#include "core/diagnosis/job_history.hpp"
#include "core/diagnosis/quarantine.hpp"
#include "core/diagnosis/unstable.hpp"

/// Tells a PR's own failures from those that it would have had anyway.
namespace mergebot {

/// How many logs of one commit are read beyond those that its verdict needs.
constexpr int spare_logs = 30;
/// How long a job that was started again may take to show as pending.
constexpr Duration patience_with_a_rerun = std::chrono::minutes(10);

struct Reading {
  JobFailures failures;
  bool late = false;  // the log may yet appear; until then there is only a line from the annotations
};

/// A request to run the failed jobs of one attempt again.
struct Rerun {
  enum class State { wanted, started, refused };

  std::int64_t run = 0;
  int attempt = 1;
  Strings lost_jobs;  // empty if a person asked
  State state = State::wanted;
  Instant time;
};

struct DiagnosisFacts {
  std::vector<UnstableMark> unstable;
  std::vector<QuarantineMark> quarantined;
  std::vector<int> fixes;  // the issues that the PR says it fixes
  Strings ignored;         // by a waiting `merge -i`
  int max_unrelated_failures = 0;
  Instant now;

  Sha head;
  std::map<std::pair<CheckKind, std::int64_t>, Reading> readings;  // of the head's failures, by kind and id
  bool may_rerun = true;
  std::vector<WorkflowRun> runs;
  std::vector<Rerun> reruns;

  Sha merge_base;
  bool merge_base_looked_at = true;
  JobHistory on_merge_base;  // the branch's own runs only
  JobHistory on_trunk;       // within `ci.flaky_window`
  /// Commits that held this PR's change, from an earlier landing.
  std::set<Sha> held_own_change;
  TrunkReverts reverts;
};

struct LogRequest {
  Sha commit;
  Check check;
};

/// What must be fetched or done before the diagnosis is complete.
struct DiagnosisNeeds {
  std::vector<LogRequest> logs;  // the most telling first
  bool merge_base = false;       // its CI
  std::vector<Rerun> reruns;

  [[nodiscard]] bool empty() const { return logs.empty() && !merge_base && reruns.empty(); }
};

/// Gives each failed check its class, failure line and evidence, and marks pending checks that are unstable. A failure
/// is `undiagnosed` only while something that is asked for here, or a re-run, could change its class.
DiagnosisNeeds classify(std::vector<Check>& checks, const DiagnosisFacts& facts);

}  // namespace mergebot
