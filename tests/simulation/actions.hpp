#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "forge/event.hpp"
#include "simulation/history.hpp"
#include "simulation/random.hpp"

namespace mergebot::simulation {

/// Counts the changes to the hub, and so orders them more finely than its timestamps do.
using Tick = int;

constexpr const char* mandatory_workflow = "pull";

/// How this repository's workflows are written, and how GitHub treats them.
struct CiHabits {
  Strings jobs;                 // of the mandatory workflow
  bool lints = false;           // a second workflow, which no rule names
  bool on_push = false;         // the mandatory one also runs for a push to a PR's branch
  bool skips_own_twin = false;  // and then skips its pull_request run
  bool on_label = false;        // each label starts a run that skips every job
  bool skips_drafts = false;
  bool on_edit = false;           // a new base or the end of a draft starts a run
  bool has_quick_status = false;  // an app answers each push at once
  int late_percent = 0;
  int duplicate_percent = 0;
};

enum class Trigger { new_head, reopened, edited, labeled };

struct JobResult {
  Tick tick = 0;
  std::string job;
  Outcome outcome = Outcome::pending;
};

/// A run with what GitHub does not show: what it checked out, and whether it does anything.
struct HostedRun {
  WorkflowRun run;   // its id is 0 until GitHub gets round to creating it
  std::string base;  // the PR's when the run was triggered; empty for a push
  Sha tree;
  bool skips = false;
  Strings job_names;
  Tick triggered = 0;
  std::vector<CheckRun> jobs;      // of every attempt
  std::vector<JobResult> results;  // of the jobs that came to an end, oldest first

  [[nodiscard]] bool exists() const { return run.id != 0; }
  [[nodiscard]] bool going() const { return exists() && run.outcome == Outcome::pending; }
};

/// GitHub Actions, and one app beside it.
class Actions {
 public:
  /// Sends a webhook, and returns its tick.
  using Announce = std::function<Tick(decltype(forge::Event::what))>;

  Actions(const Clock& clock, Random& random, const Tick& tick, Announce announce);

  [[nodiscard]] Files workflow_files() const;
  /// Each workflow that runs for a PR, with its jobs.
  [[nodiscard]] std::map<std::string, Strings> workflows() const;

  /// `merged_tree` is the head on the base's tip, and empty on a conflict.
  void trigger(Trigger trigger, const Pull& pull, const Sha& merged_tree);
  void pushed_to_topic(const std::string& branch, const git::Commit& commit);
  void pushed_to_candidate(const std::string& branch, const git::Commit& commit);
  void create_late_runs();

  /// Ends the run's first unfinished job, and the run with its last one. A run that skips does so whatever `outcome`
  /// is.
  void finish_job(HostedRun& hosted, Outcome outcome);
  void cancel(HostedRun& hosted);
  /// The jobs that did not pass, on the tree of the first attempt.
  void rerun(HostedRun& hosted);

  [[nodiscard]] CiReport report_on(const Sha& commit) const;

  const CiHabits habits;
  std::deque<HostedRun> runs;
  bool starts = true;

 private:
  [[nodiscard]] Instant now() const;
  void start(HostedRun wanted, const std::string& workflow, bool late);
  void create(HostedRun& hosted);
  void add_job(HostedRun& hosted, const std::string& name, Outcome outcome);
  void set_outcome(HostedRun& hosted, Outcome outcome);

  const Clock& clock_;
  Random& random_;
  const Tick& tick_;
  Announce announce_;
  std::vector<CommitStatus> statuses_;
  std::int64_t last_id_ = 10'000;
};

}  // namespace mergebot::simulation
