#include "core/queue/wording.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/markdown.hpp"

namespace mergebot::queue {
namespace {

constexpr std::size_t most_checks_shown = 10;

std::string list_of_pulls(const std::vector<int>& pulls) {
  return join(mapped(pulls, [](int pull) { return fmt::format("#{}", pull); }), ", ");
}

std::string describe_failure(const Check& check) {
  auto text = markdown::link(markdown::code(check.name), check.url);
  if (check.outcome != Outcome::failure) text += fmt::format(" ({})", name_of(check.outcome));
  return check.failure_line.empty() ? text : fmt::format("{}: {}", text, markdown::code(check.failure_line));
}

}  // namespace

std::string list_of_failures(const std::vector<Check>& failures) {
  std::string text;
  for (std::size_t i = 0; i < std::min(failures.size(), most_checks_shown); ++i) {
    text += "\n- " + describe_failure(failures[i]);
  }
  if (failures.size() > most_checks_shown) text += fmt::format("\n- and {} more", failures.size() - most_checks_shown);
  return text;
}

std::string blame_text(const std::string& branch, const Trial& trial) {
  std::vector<int> ahead;
  for (const auto& step : trial.steps) {
    if (step.entry != trial.steps.back().entry) ahead.push_back(step.pull);
  }
  return fmt::format(
      "This {0} leaves the merge queue. It was tested as {1}, on top of {2} at {3}{4}.\n\n{5}\n\n"
      "To see what the queue tested, rebase onto {2}, which may have changed since this PR's own CI ran.",
      trial.steps.size() - ahead.size() > 1 ? "stack" : "PR", trial.commit, markdown::code(branch),
      trial.steps.front().parent,
      ahead.empty() ? "" : fmt::format(" and {}, which passed without it", list_of_pulls(ahead)), trial.failure);
}

std::string landed_on_another_tip(const std::string& branch, const Sha& tested) {
  return fmt::format(
      "**Please check this landing.** Something else reached {} while this PR was being merged, so the result is not "
      "the tree that passed as {}. The PRs behind it are tested again.",
      markdown::code(branch), tested);
}

std::string try_started(const Trial& trial) {
  return fmt::format("### Try started\n\nCI runs on {}, as the branch {}. The result will follow here.", trial.commit,
                     markdown::code(trial.ci_branch));
}

std::string try_report(const std::string& branch, const Trial& trial) {
  const bool good = trial.result == Result::passed;
  return fmt::format("### Try {}\n\nTested {} as {}, on top of {} at {}. Nothing has landed.{}",
                     good ? "passed" : "failed", list_of_pulls(pulls_of(trial.steps)), trial.commit,
                     markdown::code(branch), trial.steps.front().parent,
                     trial.failure.empty() ? "" : "\n\n" + trial.failure);
}

std::string held_by_conflict(const std::vector<int>& ahead, const Strings& paths) {
  return fmt::format("It conflicts with a PR ahead of it ({}) in {}, so it waits for that one to land or leave.",
                     list_of_pulls(ahead), markdown::code_list(paths));
}

std::string held_as_empty(const std::vector<int>& ahead) {
  return fmt::format("The PRs ahead of it ({}) already make the same change, so it waits for them to land or leave.",
                     list_of_pulls(ahead));
}

std::string held_by_shared_pull(int pull, int asked_on) {
  return fmt::format("#{} is part of the merge of #{} ahead of it, so it waits for that one to land or leave.", pull,
                     asked_on);
}

std::string held_by_red_tip(const std::string& branch, const std::vector<Check>& failures) {
  return fmt::format(
      "It keeps its place while {0} fails the same way without it: {1}{2}. A PR that mends {0} is let through, and "
      "the queue then goes on by itself.",
      markdown::code(branch), describe_failure(failures.at(0)),
      failures.size() > 1 ? fmt::format(", and {} more", failures.size() - 1) : "");
}

std::string held_by_freeze(std::string_view cause) { return fmt::format("It keeps its place for now. {}", cause); }

}  // namespace mergebot::queue
