#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/checks/pull_history.hpp"
#include "core/merge/machine.hpp"
#include "core/rules/review_history.hpp"
#include "engine/facts/change.hpp"
#include "engine/facts/evidence.hpp"

/// The facts that the gate judges.
namespace mergebot::engine {

/// Answers about a PR's people that are dear to get, and so pass from one reading to the next.
struct Lookups {
  std::optional<Pushes> pushes;  // as the forge recorded them; nothing until they matter
  // These hold for one placement.
  std::map<std::pair<Sha, Sha>, PushEffect> push_effects;
  Sha owners_read_at;
};

struct Layer {
  PullFacts facts;
  Change change;
  std::int64_t revision = 0;  // of the PR, from before the facts were read
  Comparison comparison;
  std::optional<PullHistory> history;  // nothing if git could not place the PR
  Lookups lookups;
};

/// A PR, with the open PRs below it if it is in a stack.
struct Situation {
  std::shared_ptr<const Policy> policy;
  std::vector<Layer> layers;  // lowest first
  int landed_below = 0;
  std::string target;
  Sha target_tip;
  std::optional<Blocker> problem;  // what is wrong with the branches themselves
  bool in_doubt = false;           // whether a PR below has been reverted
  std::int64_t repo_revision = 0;

  [[nodiscard]] const Layer& own() const { return layers.back(); }
  [[nodiscard]] const Pull& pull() const { return own().facts.pull; }
  [[nodiscard]] std::vector<PinnedPull> pinned() const;
  /// What all its layers change.
  [[nodiscard]] Strings files() const;
};

/// Whether no news that bears on it has come since it was read, checks aside.
[[nodiscard]] bool is_current(store::Db& db, store::RepoId repo, const Situation& situation);
/// The same for what is left of a stack whose lower PRs have landed.
[[nodiscard]] bool is_current_from(store::Db& db, store::RepoId repo, const Situation& situation,
                                   std::size_t lowest_layer);

struct Judgement {
  Verdict verdict;                 // on the whole stack
  std::vector<Strings> approvers;  // of each layer
};

[[nodiscard]] Judgement judge(const Situation& situation, const MergeOptions& options, Instant now);

}  // namespace mergebot::engine
