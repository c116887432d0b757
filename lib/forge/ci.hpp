#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/ci.hpp"
#include "forge/refusal.hpp"

namespace mergebot::forge {

struct Artifact {
  std::int64_t id = 0;
  std::string name;
  std::int64_t size = 0;
  bool expired = false;
};

struct OwnCheck {
  Sha head;
  Outcome outcome = Outcome::pending;
  std::string title;
  std::string summary;
};
using mergebot::own_check_name;

/// Receives a download piece by piece, and returns false to stop it.
using Sink = std::function<bool(std::string_view)>;

class CiResults {
 public:
  virtual ~CiResults() = default;

  /// Every run and attempt, even if the forge's index of runs lags.
  [[nodiscard]] virtual CiReport ci(const Sha& commit) = 0;
  /// The same, but sooner and in fewer requests if what has been `heard` of the commit is right.
  [[nodiscard]] virtual CiReport ci_expecting(const Sha& commit, const CiReport& /*heard*/) { return ci(commit); }
  [[nodiscard]] virtual std::vector<WorkflowRun> runs_of(const Sha& commit) = 0;
  /// Only the newest hundred.
  [[nodiscard]] virtual std::vector<WorkflowRun> latest_finished_runs() = 0;
  [[nodiscard]] virtual std::optional<Instant> earliest_check_suite(const Sha& commit) = 0;
  /// What the branch's protection and rulesets require.
  [[nodiscard]] virtual std::vector<RequiredCheck> required_checks(const std::string& branch) = 0;
  /// Where workflow files are: in the first of these that has any. Makes no request.
  [[nodiscard]] virtual Strings workflow_folders() const = 0;
  /// Whether a PR's run takes its workflow files from a merge with the base, rather than from the head alone.
  [[nodiscard]] virtual bool runs_on_merge_with_base() const { return true; }
  /// The paths of the workflows that have been switched off.
  [[nodiscard]] virtual Strings disabled_workflows() = 0;
  /// A check run for an App, and a commit status for an account.
  virtual void publish_check(const OwnCheck& check) = 0;
};

/// Optional: what an adapter leaves out is missing, and so excuses no failure.
class CiLogs {
 public:
  virtual ~CiLogs() = default;

  /// False if the log is gone or was never written. The sink never sees a byte twice.
  [[nodiscard]] virtual bool job_log(std::int64_t /*job*/, const Sink& /*sink*/) { return false; }
  /// The check's failure annotations and its output's title, summary and text, a line or more each.
  [[nodiscard]] virtual std::string check_output(std::int64_t /*check*/) { return {}; }
  [[nodiscard]] virtual std::vector<Artifact> artifacts(std::int64_t /*run*/) { return {}; }
  /// The zip file. False if it has expired.
  [[nodiscard]] virtual bool download_artifact(std::int64_t /*artifact*/, const Sink& /*sink*/) { return false; }
};

/// Optional: what an adapter leaves out is refused.
class CiControl {
 public:
  virtual ~CiControl() = default;

  [[nodiscard]] virtual bool can_rerun() const { return false; }
  virtual void rerun_failed_jobs(std::int64_t /*run*/) {
    throw Refused(Cause::unsupported, "this forge's API cannot run a job again");
  }
  /// Succeeds if the run has ended or is gone.
  virtual void cancel_run(std::int64_t /*run*/) {
    throw Refused(Cause::unsupported, "this forge's API cannot cancel a run");
  }
};

}  // namespace mergebot::forge
