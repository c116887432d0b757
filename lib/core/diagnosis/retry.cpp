#include "core/diagnosis/retry.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/markdown.hpp"

namespace mergebot {
namespace {

constexpr std::size_t most_jobs_named_in_retry = 30;

}  // namespace

RetryPlan plan_retry(const CiReport& report, std::string_view own_login) {
  RetryPlan plan;
  for (const auto& check : fold_checks(report, own_login)) {
    if (!failed(check)) continue;
    const auto run = std::ranges::find(report.runs, check.run_id, &WorkflowRun::id);
    if (run == report.runs.end()) {
      plan.outside_checks.push_back(check.name);
    } else if (check.kind == CheckKind::workflow && check.outcome != Outcome::cancelled) {
      plan.broken_workflows.push_back(check.name);
    } else {
      auto entry = std::ranges::find(plan.runs, run->id, [](const RetriedRun& each) { return each.run.id; });
      if (entry == plan.runs.end()) {
        const auto fate = run->outcome == Outcome::pending ? RetriedRun::Fate::deferred : RetriedRun::Fate::started;
        entry = plan.runs.insert(entry, {.run = *run, .fate = fate});
      }
      entry->jobs.push_back(check.name);
    }
  }
  return plan;
}

std::string rerun_refusal(const WorkflowRun& run, std::string_view refusal, std::string_view forge) {
  return fmt::format(
      "{} refused to run the failed jobs of {} again: {}. The bot needs write access to Actions for that, and "
      "the run must be less than 30 days old. A push starts a new run.",
      forge, markdown::link(markdown::code(run.name), run.url), markdown::code(refusal));
}

std::string retry_reply(const RetryPlan& plan, const Sha& head, std::string_view forge) {
  Strings started;
  Strings deferred;
  Strings refusals;
  for (const auto& each : plan.runs) {
    if (each.fate == RetriedRun::Fate::refused) {
      refusals.push_back(rerun_refusal(each.run, each.refusal, forge));
    } else {
      auto& jobs = each.fate == RetriedRun::Fate::started ? started : deferred;
      jobs.insert(jobs.end(), each.jobs.begin(), each.jobs.end());
    }
  }
  Strings paragraphs;
  const auto tell = [&](std::string_view lead, const Strings& names) {
    if (!names.empty())
      paragraphs.push_back(fmt::format("{}: {}.", lead, markdown::code_list(names, most_jobs_named_in_retry)));
  };
  tell(fmt::format("Running again on {}", short_sha(head)), started);
  tell(
      fmt::format("These will be run again when their workflow has finished, since {} does not allow it sooner", forge),
      deferred);
  tell(fmt::format("These are not {} Actions jobs, so run them again where they come from", forge),
       plan.outside_checks);
  tell("These workflows have no failed job to run again; correct their files and push", plan.broken_workflows);
  paragraphs.insert(paragraphs.end(), refusals.begin(), refusals.end());
  if (paragraphs.empty())
    return fmt::format("No check has failed on {}, so there is nothing to retry.", short_sha(head));
  return join(paragraphs, "\n\n");
}

}  // namespace mergebot
