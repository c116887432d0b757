#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/gate/gate.hpp"
#include "store/audit.hpp"

/// What the engine tells the server about PRs.
namespace mergebot::engine {

struct PullView {
  std::string state;  // "idle" before any merge
  Sha head;
  std::vector<Blocker> blockers;  // their next steps name the bot's real handle
  std::vector<Check> checks;
  std::vector<store::AuditEntry> history;  // newest first
};

/// What can be said of a PR without asking the forge.
struct RememberedPull {
  std::optional<Verdict> verdict;  // nothing if it is closed, or its head has not been read
  bool current = false;            // no news has come that the verdict lacks
  std::vector<Check> checks;
};

struct VerdictChange {
  int pull = 0;
  Verdict before;
  Verdict after;
};

struct Preview {
  std::vector<VerdictChange> changes;  // in readiness
  int judged = 0;
  int unjudged = 0;           // open PRs that could not be read in time
  std::vector<int> unqueued;  // queued PRs that would land at once, since the draft has no queue
  Strings unknown_checks;     // that no recent commit has
  Strings unknown_labels;
};

}  // namespace mergebot::engine
