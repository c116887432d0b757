#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/checks/checks.hpp"
#include "core/checks/workflow_file.hpp"
#include "core/model/timeline.hpp"

/// What decides which runs tested a PR as it is now, and which are still to come.
namespace mergebot {

struct HeadArrival {
  std::optional<Instant> time;  // if the bot saw it
  bool opened_the_pull = false;
  bool followed_another = false;  // neither of these two holds if the bot cannot tell
  bool rebased_by_bot = false;
};

struct PullHistory {
  Pull pull;
  Strings files;                // the changed paths
  Timeline timeline;            // a `base_changed` names the former base where that is known
  std::vector<Pull> same_head;  // other PRs, open or closed
  HeadArrival arrival;
  std::vector<Check> last_head;  // the checks of the head before this one
  /// Of the base as it was when the head arrived, and of the head. Null if they were not read.
  std::shared_ptr<const WorkflowFiles> base_workflows;
  std::shared_ptr<const WorkflowFiles> head_workflows;
  Strings disabled_workflows;
  Strings broken_workflows;  // the changed files that are not YAML
  std::string target;        // the base of its stack; empty if that is its own
};

/// The events whose runs test a PR against its base, and not a commit alone.
[[nodiscard]] bool is_pull_event(std::string_view event);
/// Those that start a workflow for each new head, with nobody asking.
[[nodiscard]] bool is_expected_event(std::string_view event);

/// The version of the file that a run for this event follows. Null if it is not known.
[[nodiscard]] const WorkflowFile* workflow_for(const PullHistory& history, const std::string& path,
                                               std::string_view event);
/// Whether the filters of a PR's event let this PR through.
[[nodiscard]] bool admits(const WorkflowTrigger& trigger, const PullHistory& history);
/// Whether they would if it had that base.
[[nodiscard]] bool admits(const WorkflowTrigger& trigger, const PullHistory& history, const std::string& base);

/// What a run for one of a PR's events tested.
enum class RunSubject { this_pull, former_base, other_pull, either_pull };
[[nodiscard]] RunSubject subject_of(const WorkflowRun& run, const PullHistory& history);

/// Within the second of a change the order is unknown, and it counts as a draft.
[[nodiscard]] bool was_draft_at(const PullHistory& history, Instant time);

}  // namespace mergebot
