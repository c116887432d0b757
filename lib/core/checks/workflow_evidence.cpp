#include "core/checks/workflow_evidence.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <utility>

namespace mergebot {
namespace {

using Runs = std::vector<const RunResults*>;

/// A run is made some seconds after its event, and sees the PR as it was at the event.
constexpr Duration longest_delay_of_a_run = std::chrono::minutes(1);

Check check_of_run(const WorkflowRun& run, Outcome outcome) {
  return {.name = run.name.empty() ? run.path : run.name,
          .kind = CheckKind::workflow,
          .outcome = outcome,
          .workflow_path = run.path,
          .run_id = run.id,
          .url = run.url,
          .finished_at = outcome == Outcome::pending ? Instant{} : run.updated_at,
          .event = run.event};
}

Check check_of_job(const WorkflowRun& run, const CheckRun& job) {
  auto check = check_of_run(run, job.outcome);
  check.name += " / " + job.name;
  check.kind = CheckKind::job;
  check.app = job.app;
  check.id = job.id;
  check.url = job.url;
  check.finished_at = job.completed_at;
  check.started_at = job.queued ? Instant{} : job.started_at;
  check.job = job.name;
  return check;
}

void make_pending(Check& check) {
  check.after_failure = check.outcome != Outcome::pending && !passed(check);
  check.outcome = Outcome::pending;
  check.finished_at = {};
}

struct Result {
  const RunResults* in = nullptr;
  const CheckRun* job = nullptr;
};

class RunWeigher {
 public:
  RunWeigher(const Runs& runs, const PullHistory* history)
      : latest_(*runs.back()->run),
        history_(history != nullptr && is_pull_event(latest_.event) ? history : nullptr),
        file_(history == nullptr ? nullptr : workflow_for(*history, latest_.path, latest_.event)) {
    for (const auto* each : runs) {
      const auto subject = history_ == nullptr ? RunSubject::this_pull : subject_of(*each->run, *history_);
      by_subject_[subject].push_back(each);
    }
  }

  std::vector<Check> weigh() && {
    const auto& ours = by_subject_[RunSubject::this_pull];
    add_results(ours);
    counted_ = ours;
    // Each PR gets a run of its own. Where they cannot be told apart, it takes more than one, and all must pass.
    const auto& doubtful = by_subject_[RunSubject::either_pull];
    if (std::ranges::count_if(doubtful, &RunResults::runs_any_job) > 1 || !ours.empty()) {
      for (const auto* each : doubtful) add_results({each});
      counted_.insert(counted_.end(), doubtful.begin(), doubtful.end());
    } else {
      add_untested(doubtful, Absence::other_pull);
    }
    add_untested(by_subject_[RunSubject::former_base], Absence::former_base);
    if (counted_.empty()) add_untested(by_subject_[RunSubject::other_pull], Absence::other_pull);
    return std::move(checks_);
  }

 private:
  void add_results(const Runs& runs) {
    std::set<std::string_view> names;
    for (const auto* each : runs) {
      for (const auto& named : each->jobs) names.insert(named.first);
    }
    for (const auto name : names) {
      const auto real = real_results(runs, name);
      for (const auto& result : real) add_real(runs, result);
      if (real.empty()) add_unrun(runs, name);
    }
    for (const auto* each : runs) {
      if (each->beyond_jobs && speaks_for_itself(runs, *each)) {
        checks_.push_back(check_of_run(*each->run, *each->beyond_jobs));
      }
    }
  }

  /// Those of the latest attempt that really ran the job. For a namesake that it skipped, the worst before stays.
  static std::vector<Result> real_results(const Runs& runs, std::string_view name) {
    std::vector<Result> found;
    std::size_t namesakes = 0;
    for (const auto* each : std::views::reverse(runs)) {
      const auto attempts = each->jobs.find(name);
      if (attempts == each->jobs.end()) continue;
      for (const auto& attempt : std::views::reverse(attempts->second)) {
        auto real = attempt;
        const bool beside_one_that_ran = found.empty() && std::ranges::any_of(real, really_runs, &CheckRun::outcome);
        std::erase_if(real, [&](const CheckRun* job) {
          return beside_one_that_ran ? job->outcome == Outcome::skipped : !really_runs(job->outcome);
        });
        std::ranges::stable_partition(real, [](const CheckRun* job) { return !is_passing(job->outcome); });
        if (beside_one_that_ran) namesakes = attempt.size();
        real.resize(std::min(real.size() - std::min(real.size(), found.size()), namesakes - found.size()));
        for (const auto* job : real) found.push_back({each, job});
      }
    }
    return found;
  }

  /// Whether a later run, which has not come to the job yet, may still replace this result.
  static bool may_be_replaced(const Runs& runs, const Result& result) {
    return result.in->is_retrying(*result.job) || std::ranges::any_of(runs, [&](const RunResults* other) {
             return other->run->id > result.in->run->id && other->run->outcome == Outcome::pending &&
                    !other->jobs.contains(result.job->name);
           });
  }

  static bool has_failed_before(const Runs& runs, const std::string& name) {
    const auto has_failure = [](const Namesakes& attempt) {
      return std::ranges::any_of(attempt, [](const CheckRun* job) {
        return really_runs(job->outcome) && job->outcome != Outcome::pending && !is_passing(job->outcome);
      });
    };
    return std::ranges::any_of(runs, [&](const RunResults* each) {
      return each->jobs.contains(name) && std::ranges::any_of(each->jobs.at(name), has_failure);
    });
  }

  void add_real(const Runs& runs, const Result& result) {
    auto& check = checks_.emplace_back(check_of_job(*result.in->run, *result.job));
    if (failed(check) && may_be_replaced(runs, result)) {
      make_pending(check);
    } else if (check.outcome == Outcome::pending) {
      check.after_failure = has_failed_before(runs, check.job);
    }
  }

  /// The job was skipped or cancelled wherever it shows.
  void add_unrun(const Runs& runs, std::string_view name) {
    Result skipped;
    Result cancelled;
    for (const auto* each : runs) {
      const auto attempts = each->jobs.find(name);
      if (attempts == each->jobs.end()) continue;
      for (const auto* job : attempts->second.back()) {
        auto& kept = job->outcome == Outcome::cancelled ? cancelled : skipped;
        // A run that skips everything tells least about why this job did not run.
        if (kept.in == nullptr || each->runs_any_job() || !kept.in->runs_any_job()) kept = {each, job};
      }
    }
    if (cancelled.in != nullptr && !is_mere_duplicate(runs, cancelled)) {
      add_real(runs, cancelled);
    } else if (skipped.in != nullptr) {
      add_skipped(runs, skipped);
    }
  }

  /// Whether another run went all the way, and had no such job or good reason to skip it.
  [[nodiscard]] bool is_mere_duplicate(const Runs& runs, const Result& cancelled) const {
    const auto& name = cancelled.job->name;
    return std::ranges::any_of(runs, [&](const RunResults* other) {
      if (other == cancelled.in || other->run->outcome == Outcome::cancelled || !other->runs_any_job()) return false;
      if (!other->jobs.contains(name) && !skips_the_whole_of(*other, name)) return true;
      const auto depends = depends_on_its_trigger(name);
      return depends ? !*depends : other->run->id < cancelled.in->run->id;
    });
  }

  /// A matrix or a called workflow that is skipped shows as one job, under none of the names that its jobs would have.
  [[nodiscard]] bool skips_the_whole_of(const RunResults& results, const std::string& name) const {
    const auto* job = job_behind(name);
    return std::ranges::any_of(results.jobs, [&](const auto& named) {
      const std::string whole(named.first);
      const bool holds_it = name.starts_with(whole + " (") || name.starts_with(whole + " / ") ||
                            (job != nullptr && (whole == job->name || whole == job->id));
      return holds_it && !results.runs(whole);
    });
  }

  void add_skipped(const Runs& runs, const Result& result) {
    auto& check = checks_.emplace_back(check_of_job(*result.in->run, *result.job));
    const auto* job = job_behind(check.job);
    check.needs_known = file_ != nullptr;
    for (const auto& [name, attempts] : result.in->jobs) {
      const auto broke = std::ranges::find_if(attempts.back(), [](const CheckRun* each) {
        return each->outcome != Outcome::pending && !is_passing(each->outcome);
      });
      if (broke == attempts.back().end()) continue;
      const auto* other = job == nullptr ? nullptr : job_behind(name);
      if (other == nullptr || std::ranges::count(file_->with_needs(*job), other) > 0) {
        check.kept_back_by.push_back(check_of_job(*result.in->run, **broke).name);
      }
    }
    const bool explained = job != nullptr && !check.kept_back_by.empty();
    if (!explained && skipped_for_a_draft(runs, check.job)) make_absent(check, Absence::draft);
  }

  [[nodiscard]] bool ran_for_a_draft(const Runs& runs, const RunResults& results) const {
    const auto made = results.run->created_at;
    // In the second in which the draft ended, only a run that does something is surely not the draft's twin.
    if (&results != runs.front())
      return was_draft_at(*history_, made + std::chrono::seconds(results.runs_any_job() ? 1 : 0));
    const auto& arrived = history_->arrival.time;
    const bool came_late = arrived && made - *arrived < longest_delay_of_a_run && was_draft_at(*history_, *arrived);
    return was_draft_at(*history_, made) || (came_late && (file_ != nullptr || !results.runs_any_job()));
  }

  [[nodiscard]] bool skipped_for_a_draft(const Runs& runs, const std::string& name) const {
    if (history_ == nullptr || !may_read_draft(name)) return false;
    const auto draft = std::ranges::find_if(
        runs, [&](const RunResults* each) { return each->jobs.contains(name) && ran_for_a_draft(runs, *each); });
    if (draft == runs.end()) return false;
    const auto runs_what_the_draft_did_not = [&](const RunResults& ready) {
      return std::ranges::any_of(
          ready.jobs, [&](const auto& named) { return ready.runs(named.first) && !(*draft)->runs(named.first); });
    };
    return std::ranges::none_of(runs, [&](const RunResults* each) {
      if (ran_for_a_draft(runs, *each) || each->run->outcome == Outcome::cancelled) return false;
      return depends_on_its_trigger(name) == false || runs_what_the_draft_did_not(*each);
    });
  }

  /// A run's own state counts unless another run has taken its place.
  static bool speaks_for_itself(const Runs& runs, const RunResults& results) {
    return results.unfinished() || std::ranges::none_of(runs, [&](const RunResults* other) {
             const bool later = other->run->id > results.run->id;
             if (later && other->beyond_jobs == results.beyond_jobs) return true;
             const bool does_the_work =
                 other->run->outcome != Outcome::cancelled && (other->unfinished() || other->runs_any_job());
             return does_the_work && (later || results.beyond_jobs == Outcome::cancelled);
           });
  }

  /// What `runs` tested for another base is still to be tested for this one, if the workflow runs for it at all.
  void add_untested(const Runs& runs, Absence why) {
    if (runs.empty()) return;
    for (const auto* each : runs) {
      for (auto& stray : stray_checks(*each)) {
        const bool made_since = !counted_.empty() && (stray.outcome == Outcome::pending ||
                                                      stray.finished_at >= counted_.front()->run->created_at);
        if (made_since) checks_.push_back(std::move(stray));
      }
    }
    if (!runs_for_every_head()) return;
    std::map<std::string_view, Result> untested;
    for (const auto* each : runs) {
      for (const auto& [name, attempts] : each->jobs) {
        if (each->runs(name) && !is_tested(name)) untested[name] = {each, attempts.back().front()};
      }
    }
    for (const auto& [name, result] : untested) {
      std::erase_if(checks_, [job = name](const Check& check) { return check.job == job && passed(check); });
      make_absent(checks_.emplace_back(check_of_job(*result.in->run, *result.job)), why);
    }
    if (untested.empty() && counted_.empty() && (runs.back()->beyond_jobs || !is_passing(runs.back()->run->outcome))) {
      make_absent(checks_.emplace_back(check_of_run(*runs.back()->run, Outcome::pending)), why);
    }
  }

  [[nodiscard]] bool runs_for_every_head() const {
    if (!is_expected_event(latest_.event) || includes(history_->disabled_workflows, latest_.path)) return false;
    if (file_ == nullptr) return true;
    const auto* trigger = file_->trigger(latest_.event);
    return trigger != nullptr && trigger->fires_on("synchronize") && admits(*trigger, *history_);
  }

  [[nodiscard]] bool is_tested(std::string_view name) const {
    const auto depends = depends_on_its_trigger(name);
    return std::ranges::any_of(counted_, [&](const RunResults* each) {
      if (each->runs(name) || each->beyond_jobs || !is_passing(each->run->outcome)) return true;
      return depends ? !*depends : each->runs_any_job();
    });
  }

  void make_absent(Check& check, Absence why) const {
    check.outcome = Outcome::pending;
    check.finished_at = {};
    check.absence = why;
    const auto* trigger = file_ == nullptr ? nullptr : file_->trigger(latest_.event);
    const bool coming =
        trigger == nullptr || why == Absence::other_pull ||
        trigger->fires_on(why == Absence::draft ? "ready_for_review" : "edited") ||
        std::ranges::any_of(by_subject_, [](const auto& each) {
          return each.first == RunSubject::this_pull && !each.second.empty() && each.second.back()->unfinished();
        });
    check.needs_a_new_run = !coming;
  }

  [[nodiscard]] const WorkflowJob* job_behind(std::string_view name) const {
    return file_ == nullptr ? nullptr : file_->job_behind(name);
  }

  /// Whether a run that a label or an edit started may skip the job for that alone. Nothing if no file tells.
  [[nodiscard]] std::optional<bool> depends_on_its_trigger(std::string_view name) const {
    const auto* job = job_behind(name);
    if (job == nullptr || !file_->may_skip(*job)) return std::nullopt;
    return std::ranges::any_of(file_->with_needs(*job), [](const WorkflowJob* each) {
      return contains(each->condition, "event.action") || contains(each->condition, "event.label") ||
             contains(each->condition, "event.changes");
    });
  }

  /// A skip that the file does not explain comes from a workflow in another repository, which may ask anything.
  [[nodiscard]] bool may_read_draft(std::string_view name) const {
    if (file_ == nullptr) return true;
    const auto reads_draft = [&](const WorkflowJob& job) {
      const auto* called = job.calls.empty() ? nullptr : workflow_for(*history_, job.calls, latest_.event);
      return job.reads_draft || (called != nullptr && std::ranges::any_of(called->jobs, &WorkflowJob::reads_draft));
    };
    const auto* job = job_behind(name);
    if (job == nullptr) return std::ranges::any_of(file_->jobs, reads_draft);
    return !file_->may_skip(*job) ||
           std::ranges::any_of(file_->with_needs(*job), [&](const WorkflowJob* each) { return reads_draft(*each); });
  }

  const WorkflowRun& latest_;
  const PullHistory* history_;  // null unless the runs are for a PR's event
  const WorkflowFile* file_;
  std::map<RunSubject, Runs> by_subject_;
  Runs counted_;
  std::vector<Check> checks_;
};

}  // namespace

std::vector<Check> weigh_runs(const std::vector<const RunResults*>& runs, const PullHistory* history) {
  return RunWeigher(runs, history).weigh();
}

std::vector<Check> stray_checks(const RunResults& results) {
  const auto& run = *results.run;
  std::vector<Check> checks;
  for (const auto& [name, attempts] : results.jobs) {
    for (const auto* job : attempts.back()) {
      const bool stray =
          is_passing(run.outcome) || (run.outcome != Outcome::pending && job->started_at > run.updated_at);
      if (stray && !is_passing(job->outcome)) checks.push_back(check_of_job(run, *job));
    }
  }
  return checks;
}

}  // namespace mergebot
