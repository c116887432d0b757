#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

/// What a workflow's file says of when it runs, and of how its jobs depend on one another.
namespace mergebot {

/// `branches` and `branches-ignore`, or the like for paths and tags.
struct WorkflowFilter {
  std::optional<Strings> only;
  std::optional<Strings> ignored;

  [[nodiscard]] bool given() const { return only || ignored; }
  /// Whether it lets any of `names` through. A pattern that cannot be read lets nothing through.
  [[nodiscard]] bool admits_any(const Strings& names) const;
};

/// One entry under `on:`.
struct WorkflowTrigger {
  std::string event;
  Strings types;  // empty for the event's own default
  WorkflowFilter branches;
  WorkflowFilter tags;
  WorkflowFilter paths;

  /// For the events of a PR: "opened", "synchronize", ...
  [[nodiscard]] bool fires_on(std::string_view type) const;
};

struct WorkflowJob {
  std::string id;
  std::string name;  // as written, expressions and all; empty if it has none
  Strings needs;
  std::string condition;     // its `if:`
  std::string calls;         // the path of a workflow of this repository
  bool reads_draft = false;  // somewhere it asks whether the PR is a draft
};

struct WorkflowFile {
  std::string path;
  std::string name;
  std::vector<WorkflowTrigger> triggers;
  std::vector<WorkflowJob> jobs;

  [[nodiscard]] const WorkflowTrigger* trigger(std::string_view event) const;
  /// The job that gives a check this name, which is without the workflow's. Null if none does, or several may.
  [[nodiscard]] const WorkflowJob* job_behind(std::string_view shown_name) const;
  /// The job and all that it needs, directly or not.
  [[nodiscard]] std::vector<const WorkflowJob*> with_needs(const WorkflowJob& job) const;
  /// Whether this file, or one beside it that it calls, can have the job skipped when nothing has failed.
  [[nodiscard]] bool may_skip(const WorkflowJob& job) const;
};

/// Those of one commit, by path, without the ones that cannot be read.
using WorkflowFiles = std::map<std::string, WorkflowFile>;

}  // namespace mergebot
