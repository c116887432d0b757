#include "core/checks/pull_history.hpp"

#include <algorithm>

namespace mergebot {
namespace {

/// GitHub holds a `paths` filter against only so many of the changed files.
constexpr std::size_t most_filtered_paths = 300;

/// Within the second of a change the order is unknown, and the run is taken to have come first.
bool had_this_base_at(const PullHistory& history, Instant time) {
  const auto next = std::ranges::find_if(history.timeline, [&](const PullEvent& event) {
    return event.kind == PullEventKind::base_changed && event.time >= time;
  });
  return next == history.timeline.end() || next->subject == history.pull.base;
}

bool could_have_started(const Pull& pull, const WorkflowRun& run) {
  if (run.pull != 0) return run.pull == pull.number;
  return run.created_at >= pull.created_at && (run.branch.empty() || run.branch == pull.head_branch);
}

}  // namespace

bool is_pull_event(std::string_view event) { return event.starts_with("pull_request"); }

bool is_expected_event(std::string_view event) {
  return event == "pull_request" || event == "pull_request_target" || event == "push";
}

const WorkflowFile* workflow_for(const PullHistory& history, const std::string& path, std::string_view event) {
  const bool from_head = !is_pull_event(event) || (event != "pull_request_target" && includes(history.files, path));
  const auto& files = from_head ? history.head_workflows : history.base_workflows;
  if (!files) return nullptr;
  const auto found = files->find(path);
  return found == files->end() ? nullptr : &found->second;
}

bool admits(const WorkflowTrigger& trigger, const PullHistory& history) {
  return admits(trigger, history, history.pull.base);
}

bool admits(const WorkflowTrigger& trigger, const PullHistory& history, const std::string& base) {
  if (!trigger.branches.admits_any({base})) return false;
  if (!trigger.paths.given()) return true;
  const auto count = static_cast<std::ptrdiff_t>(std::min(history.files.size(), most_filtered_paths));
  return trigger.paths.admits_any({history.files.begin(), history.files.begin() + count});
}

RunSubject subject_of(const WorkflowRun& run, const PullHistory& history) {
  const auto& pull = history.pull;
  bool by_pull_with_this_base = false;
  bool by_pull_with_another = false;
  bool by_this_pull = could_have_started(pull, run);
  const bool has_our_title = by_this_pull && run.title == pull.title;
  for (const auto& other : history.same_head) {
    if (!could_have_started(other, run) || (!other.open && run.created_at > other.updated_at)) continue;
    if (other.title != pull.title && has_our_title) continue;
    if (other.title != pull.title && run.title == other.title) by_this_pull = false;
    (other.base == pull.base ? by_pull_with_this_base : by_pull_with_another) = true;
  }
  if (!by_this_pull && !by_pull_with_this_base) return RunSubject::other_pull;
  if (!had_this_base_at(history, run.created_at)) return RunSubject::former_base;
  return by_pull_with_another ? RunSubject::either_pull : RunSubject::this_pull;
}

bool was_draft_at(const PullHistory& history, Instant time) {
  const auto next = std::ranges::find_if(history.timeline, [&](const PullEvent& event) {
    return (event.kind == PullEventKind::readied && event.time >= time) ||
           (event.kind == PullEventKind::drafted && event.time > time);
  });
  return next == history.timeline.end() ? history.pull.draft : next->kind == PullEventKind::readied;
}

}  // namespace mergebot
