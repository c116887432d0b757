#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/merge/machine.hpp"
#include "engine/change.hpp"
#include "engine/context.hpp"
#include "engine/diagnosis/evidence.hpp"

/// Gathers the facts that the gate judges.
namespace mergebot::engine {

struct Layer {
  PullFacts facts;
  Change change;
  std::int64_t revision = 0;  // of the PR, from before the facts were read
  Comparison comparison;
};

/// A PR, with the open PRs below it if it is in a stack.
struct Situation {
  std::shared_ptr<const Policy> policy;
  std::vector<Layer> layers;  // lowest first
  int landed_below = 0;
  std::string target;
  Sha target_tip;
  std::optional<Blocker> problem;  // what is wrong with the branches themselves
  std::int64_t repo_revision = 0;

  [[nodiscard]] const Layer& own() const { return layers.back(); }
  [[nodiscard]] const Pull& pull() const { return own().facts.pull; }
  [[nodiscard]] std::vector<PinnedPull> pinned() const;
};

/// Asks the forge, and remembers the answer. Failures whose logs are unread are `undiagnosed`, and left to a task.
[[nodiscard]] Situation read_situation(const Context& context, int number);

/// The last one read, with the checks as webhooks have told them since. Nothing if anything else has changed.
[[nodiscard]] std::optional<Situation> recall_situation(const Context& context, int number);

/// Whether no news that bears on it has come since it was read, checks aside.
[[nodiscard]] bool is_current(store::Db& db, store::RepoId repo, const Situation& situation);

struct Judgement {
  Verdict verdict;                 // on the whole stack
  std::vector<Strings> approvers;  // of each layer
};

[[nodiscard]] Judgement judge(const Situation& situation, const MergeOptions& options, Instant now);

}  // namespace mergebot::engine
