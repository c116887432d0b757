#include "core/checks/expectations.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>

#include "core/checks/job_conditions.hpp"

namespace mergebot {
namespace {

/// From the head's arrival, for CI that is likely to start but not certain to.
constexpr Duration patience_with_likely_ci = std::chrono::minutes(5);
/// What a workflow does with its own token starts no other.
constexpr std::string_view login_of_workflows = "github-actions[bot]";

bool fires_for_this_head(const WorkflowTrigger& trigger, const HeadArrival& arrival) {
  return (arrival.followed_another || trigger.fires_on("opened")) &&
         (arrival.opened_the_pull || trigger.fires_on("synchronize"));
}

/// A `paths` filter is held against the last push alone, which says nothing for certain of this commit.
bool fires_for_the_push(const WorkflowTrigger& trigger, const Pull& pull) {
  if (pull.from_fork || trigger.paths.given()) return false;
  return trigger.branches.given() ? trigger.branches.admits_any({pull.head_branch}) : !trigger.tags.given();
}

/// What the job's `if` comes to in the run that the head starts.
std::optional<bool> truth_for_the_head(const WorkflowJob& job, const std::string& event, const HeadArrival& arrival) {
  const auto opened = truth_of(job.condition, {.event = event, .action = "opened"});
  const auto pushed = truth_of(job.condition, {.event = event, .action = "synchronize"});
  if (arrival.opened_the_pull) return opened;
  return arrival.followed_another || opened == pushed ? pushed : std::nullopt;
}

/// Its `if` may keep it out of the runs that labels or edits start, where it would let it into the head's.
bool is_guarded(const WorkflowJob& job, const std::string& event, const HeadArrival& arrival) {
  if (!contains(job.condition, "event.action")) return false;
  const auto for_the_head = truth_for_the_head(job, event, arrival);
  return for_the_head != false && std::ranges::any_of(std::array{"labeled", "unlabeled", "edited"}, [&](auto action) {
           const auto truth = truth_of(job.condition, {.event = event, .action = action});
           return !truth.value_or(false) && truth != for_the_head;
         });
}

class Expectations {
 public:
  Expectations(const PullHistory& history, const std::vector<WorkflowRun>& runs, const std::vector<Check>& checks,
               Instant now)
      : history_(history),
        runs_(runs),
        checks_(checks),
        head_is_new_(history.arrival.time && now < *history.arrival.time + patience_with_likely_ci) {}

  std::vector<Check> list() && {
    std::set<std::string> paths;
    for (const auto* files : {history_.base_workflows.get(), history_.head_workflows.get()}) {
      if (files == nullptr) continue;
      for (const auto& each : *files) paths.insert(each.first);
    }
    for (const auto& path : paths) {
      expect_by_file(path);
      expect_by_target(path);
    }
    for (const auto& check : history_.last_head) {
      if (check.workflow_path.empty()) {
        expect_outside_check(check);
      } else if (paths.insert(check.workflow_path).second) {
        expect_by_last_head(check);
      }
    }
    return std::move(expected_);
  }

 private:
  void expect_by_file(const std::string& path) {
    if (includes(history_.disabled_workflows, path)) return;
    bool for_the_pull = false;
    for (const auto* event : {"pull_request", "pull_request_target"}) {
      const auto* file = workflow_for(history_, path, event);
      const auto* trigger = file == nullptr ? nullptr : file->trigger(event);
      if (trigger == nullptr || !fires_for_this_head(*trigger, history_.arrival)) continue;
      if (!admits(*trigger, history_) || !was_there_for_the_head(path)) continue;
      const bool started = is_accounted_for(path, event) && !skipped_without_a_reason(path, *file) &&
                           !only_labels_started(*trigger, path, event) && !awaits_a_guarded_job(path, event, *file);
      if (!started) expect(file->name, path, event);
      // Where an `if` skips the PR's run, that of the push is the one that tests.
      for_the_pull = for_the_pull || !started || !only_skipped(path, event);
    }
    const auto* file = workflow_for(history_, path, "push");
    const auto* trigger = file == nullptr ? nullptr : file->trigger("push");
    if (!for_the_pull && trigger != nullptr && fires_for_the_push(*trigger, history_.pull) &&
        std::ranges::none_of(runs_,
                             [&](const WorkflowRun& run) { return run.path == path && stands_for_the_push(run); })) {
      expect(file->name, path, "push");
    }
  }

  [[nodiscard]] bool stands_for_the_push(const WorkflowRun& run) const {
    if (run.event == "push") return true;
    const auto subject = is_pull_event(run.event) ? subject_of(run, history_) : RunSubject::this_pull;
    return run.outcome != Outcome::skipped && subject != RunSubject::former_base && subject != RunSubject::other_pull;
  }

  /// A stack must not be a way round the CI that only PRs to its target get.
  void expect_by_target(const std::string& path) {
    if (history_.target.empty() || includes(history_.disabled_workflows, path) || has_run(path) ||
        std::ranges::count(expected_, path, &Check::workflow_path) > 0) {
      return;
    }
    const auto* file = workflow_for(history_, path, "pull_request");
    const auto* trigger = file == nullptr ? nullptr : file->trigger("pull_request");
    if (trigger == nullptr || !fires_for_this_head(*trigger, {}) || admits(*trigger, history_) ||
        !admits(*trigger, history_, history_.target)) {
      return;
    }
    expect(file->name, path, "pull_request");
    expected_.back().absence = Absence::stacked;
    expected_.back().needs_a_new_run = history_.pull.stack == 0;  // the forge may run it for a stack of its own
  }

  /// A workflow that only the base has may have come to it after the head's runs were made.
  [[nodiscard]] bool was_there_for_the_head(const std::string& path) const {
    return head_is_new_ || workflow_for(history_, path, "push") != nullptr ||
           last_event(history_.timeline, PullEventKind::base_changed);
  }

  void expect_by_last_head(const Check& former) {
    const auto& path = former.workflow_path;
    if (includes(history_.files, path) || includes(history_.disabled_workflows, path)) return;
    if (has_run(path) && !(head_is_new_ && has_only_skipped(path))) return;
    const auto name_length = former.name.size() - (former.job.empty() ? 0 : former.job.size() + 3);
    if (ran_on_last_head(path)) expect(former.name.substr(0, name_length), path, former.event);
  }

  /// After a push of the author's, a workflow's run shows that CI has seen the head. After a rebase all is as before.
  void expect_outside_check(const Check& former) {
    if (former.kind == CheckKind::job || former.outcome == Outcome::skipped) return;
    if (!head_is_new_ || (!history_.arrival.rebased_by_bot && !runs_.empty())) return;
    if (std::ranges::count(checks_, former.name, &Check::name) > 0) return;
    expected_.push_back({.name = former.name,
                         .kind = former.kind,
                         .app = former.app,
                         .reporter = former.reporter,
                         .absence = Absence::not_started});
  }

  [[nodiscard]] bool ran_on_last_head(const std::string& path) const {
    return std::ranges::any_of(history_.last_head, [&](const Check& check) {
      return check.workflow_path == path && is_expected_event(check.event) && check.outcome != Outcome::skipped;
    });
  }

  [[nodiscard]] bool has_only_skipped(const std::string& path) const {
    return std::ranges::none_of(
        checks_, [&](const Check& check) { return check.workflow_path == path && check.outcome != Outcome::skipped; });
  }

  /// It ran on the last head, and nothing in its file says why it would not now.
  [[nodiscard]] bool skipped_without_a_reason(const std::string& path, const WorkflowFile& file) const {
    return head_is_new_ && has_only_skipped(path) && ran_on_last_head(path) &&
           std::ranges::none_of(file.jobs, [&](const WorkflowJob& job) { return file.may_skip(job); });
  }

  [[nodiscard]] bool has_run(const std::string& path) const {
    return std::ranges::count(runs_, path, &WorkflowRun::path) > 0;
  }

  /// True only if there is such a run.
  [[nodiscard]] bool only_skipped(const std::string& path, std::string_view event) const {
    const auto runs = runs_of_this_pull(path, event);
    return !runs.empty() && std::ranges::all_of(runs, [](const auto* run) { return run->outcome == Outcome::skipped; });
  }

  [[nodiscard]] std::vector<const WorkflowRun*> runs_of_this_pull(const std::string& path,
                                                                  std::string_view event) const {
    std::vector<const WorkflowRun*> found;
    for (const auto& run : runs_) {
      if (run.path == path && run.event == event && subject_of(run, history_) == RunSubject::this_pull)
        found.push_back(&run);
    }
    return found;
  }

  /// The run that a label starts, the bot's own `merging` too, can be made before the one that the head starts. So
  /// skipped runs stand for the head's only if there are more of them than labels before them.
  [[nodiscard]] bool only_labels_started(const WorkflowTrigger& trigger, const std::string& path,
                                         std::string_view event) const {
    if (!only_skipped(path, event)) return false;
    auto skipped = runs_of_this_pull(path, event);
    std::ranges::sort(skipped, {}, &WorkflowRun::created_at);
    const auto since = std::chrono::floor<std::chrono::seconds>(
        history_.arrival.time.value_or(skipped.front()->created_at - patience_with_likely_ci));
    std::ptrdiff_t runs_so_far = 0;
    return std::ranges::all_of(skipped, [&](const WorkflowRun* run) {
      return ++runs_so_far <= std::ranges::count_if(history_.timeline, [&](const PullEvent& each) {
        const bool starts_it = (each.kind == PullEventKind::labeled && trigger.fires_on("labeled")) ||
                               (each.kind == PullEventKind::unlabeled && trigger.fires_on("unlabeled"));
        return starts_it && each.actor != login_of_workflows && since <= each.time && each.time <= run->created_at;
      });
    });
  }

  /// No number of runs that skip the guarded jobs shows that the head's own has come. Where the file gives another
  /// reason for the skip, one of them may be the head's, so the wait is short.
  [[nodiscard]] bool awaits_a_guarded_job(const std::string& path, const std::string& event,
                                          const WorkflowFile& file) const {
    const auto guarded = [&](const WorkflowJob& job) { return is_guarded(job, event, history_.arrival); };
    const auto runs_for_the_head = [&](const WorkflowJob* job) {
      return job->calls.empty() && truth_for_the_head(*job, event, history_.arrival) == true;
    };
    if (std::ranges::none_of(file.jobs, guarded)) return false;
    bool awaited = false;
    for (const auto& check : checks_) {
      if (check.workflow_path != path || check.event != event) continue;
      if (check.kind == CheckKind::workflow) return false;  // it holds the merge by itself
      const auto* job = file.job_behind(check.job);
      if (job != nullptr && !guarded(*job)) continue;
      // The jobs of a called workflow show only if the caller's `if` let them through.
      if (check.outcome != Outcome::skipped || contains(check.job, " / ")) return false;
      if (job == nullptr || !check.kept_back_by.empty()) continue;
      awaited = awaited || head_is_new_ || std::ranges::all_of(file.with_needs(*job), runs_for_the_head);
    }
    return awaited;
  }

  /// A file with an error gets a failed run for the push, and none for the PR.
  [[nodiscard]] bool is_accounted_for(const std::string& path, std::string_view event) const {
    const bool has_check = std::ranges::any_of(checks_, [&](const Check& check) {
      return check.workflow_path == path &&
             (check.event == event || (check.kind == CheckKind::workflow && failed(check)));
    });
    return has_check || !runs_of_this_pull(path, event).empty();
  }

  void expect(const std::string& name, const std::string& path, const std::string& event) {
    expected_.push_back({.name = name.empty() ? path : name,
                         .kind = CheckKind::workflow,
                         .workflow_path = path,
                         .event = event,
                         .absence = Absence::not_started});
  }

  const PullHistory& history_;
  const std::vector<WorkflowRun>& runs_;
  const std::vector<Check>& checks_;
  bool head_is_new_;
  std::vector<Check> expected_;
};

}  // namespace

std::vector<Check> still_to_start(const PullHistory& history, const std::vector<WorkflowRun>& runs,
                                  const std::vector<Check>& checks, Instant now) {
  return Expectations(history, runs, checks, now).list();
}

}  // namespace mergebot
