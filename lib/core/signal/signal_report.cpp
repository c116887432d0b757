#include "core/signal/signal_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/markdown.hpp"

namespace mergebot {
namespace {

constexpr std::size_t most_lost_jobs_named = 20;
constexpr std::size_t most_unread_artifacts_named = 5;
constexpr std::size_t signal_name_bytes = 200;

std::string signal_item(std::string_view lead, const Strings& names, std::size_t total) {
  auto item = fmt::format("- {}:\n", lead);
  for (const auto& name : names) item += fmt::format("  - {}\n", markdown::code(name, signal_name_bytes));
  if (total > names.size()) item += fmt::format("  - and {} more\n", total - names.size());
  return item;
}

std::string unstarted_item(const UnstartedWorkflow& workflow) {
  const auto name = markdown::link(markdown::code(workflow.name), workflow.url);
  if (workflow.removed) return fmt::format("- The workflow {} no longer runs on PRs.\n", name);
  if (!workflow.error) return fmt::format("- The workflow {} did not start. The page of its run says why.\n", name);
  const auto& error = *workflow.error;
  const auto line = error.line > 0 ? fmt::format(", line {}", error.line) : "";
  return fmt::format("- The workflow {} did not start. In {}{}: {}\n", name, markdown::code(error.file), line,
                     markdown::code(error.cause));
}

void add_job_items(const std::vector<LostJob>& jobs, bool skipped, Strings& items) {
  Strings names;
  for (const auto& job : jobs) {
    if (job.skipped == skipped) names.push_back(job.name);
  }
  const auto total = names.size();
  if (total == 0) return;
  names.resize(std::min(total, most_lost_jobs_named));
  const auto lead = fmt::format("Jobs that ran on the merge base and are {} here", skipped ? "skipped" : "gone");
  items.push_back(signal_item(lead, names, total));
}

void add_test_items(const WorkflowTests& tests, Strings& items) {
  const auto workflow = markdown::code(tests.workflow);
  const auto add = [&](const TestList& list, std::string_view what) {
    if (list.total > 0)
      items.push_back(signal_item(fmt::format("Tests of {} that {}", workflow, what), list.names, list.total));
  };
  add(tests.vanished, tests.run_failed ? "ran on the merge base and are in no report here, perhaps because a job failed"
                                       : "ran on the merge base and are in no report here");
  add(tests.skipped, "ran on the merge base and are skipped here");
  add(tests.newly_expected_to_fail, "passed on the merge base and are expected to fail here");
  add(tests.unexpectedly_passing, "were expected to fail and now pass (remove the mark if it is still there)");

  const auto named = std::min(tests.unread.size(), most_unread_artifacts_named);
  for (std::size_t place = 0; place < named; ++place) {
    const auto& artifact = tests.unread[place];
    items.push_back(fmt::format("- The artifact {} of {}{} could not be read, so tests may be missing unnoticed: {}\n",
                                markdown::code(artifact.name), workflow, artifact.on_base ? " on the merge base" : "",
                                markdown::code(artifact.problem)));
  }
  if (named < tests.unread.size()) {
    items.push_back(fmt::format("- Nor could {} more of its artifacts.\n", tests.unread.size() - named));
  }
}

}  // namespace

std::string describe_lost_signal(const SignalReport& report) {
  auto items = mapped(report.workflows, unstarted_item);
  add_job_items(report.jobs, true, items);
  add_job_items(report.jobs, false, items);
  for (const auto& tests : report.tests) add_test_items(tests, items);

  constexpr std::size_t room_for_last_line = 100;
  std::string text;
  for (std::size_t shown = 0; shown < items.size(); ++shown) {
    if (text.size() + items[shown].size() + room_for_last_line > max_signal_report_bytes) {
      return text + fmt::format("- And {} more, for which there is no room here.\n", items.size() - shown);
    }
    text += items[shown];
  }
  return text;
}

}  // namespace mergebot
