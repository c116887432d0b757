#pragma once

#include <vector>

#include "core/diagnosis/classes.hpp"
#include "engine/repo/repo.hpp"
#include "store/diagnosis.hpp"

/// Gathers what is stored about a head's failures, for classify().
namespace mergebot::engine {

/// What a PR's head is compared with.
struct Comparison {
  std::vector<int> pulls;  // the open PRs below it in its stack, and then itself
  Sha head;
  std::string branch;  // on which it would land
  Sha merge_base;      // with that branch; empty if there is none

  std::vector<int> fixes;  // the issues that it says it fixes

  // From with_own_landings().
  std::vector<store::EarlierLanding> own_landings;
  bool merge_base_held_own_change = false;
};

/// The merge base must be in the mirror.
[[nodiscard]] Comparison with_own_landings(const Repo& repo, git::Mirror& mirror, Comparison comparison);

[[nodiscard]] std::vector<UnstableMark> unstable_marks(store::Db& db, const Repo& repo);

/// Asks neither the forge nor git.
DiagnosisNeeds classify_from_store(const Repo& repo, const Comparison& comparison, std::vector<Check>& checks);

/// Fetches the commit's CI, unless that was done and it had finished, or was done a moment ago.
void look_at_merge_base(const Repo& repo, forge::CiResults& ci, const Sha& commit);

}  // namespace mergebot::engine
