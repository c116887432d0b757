#pragma once

#include <string>
#include <vector>

#include "core/model/effect.hpp"
#include "core/model/timeline.hpp"

/// What reached a served branch without the bot, as entries of the audit log.
namespace mergebot {

struct ForeignCommit {
  Sha id;
  std::string title;
  std::string pusher;  // empty if the forge does not tell
  int pull = 0;        // that the forge shows as merged by it
};

struct OutsideLanding {
  int pull = 0;
  Audit entry;
};

/// Who pushed each of `newest_first`, a run of first parents, by the forge's record alone.
[[nodiscard]] Strings pushers_of(const std::vector<Sha>& newest_first, const Pushes& pushes);

/// One for each PR, and for each run of commits that one person pushed. Both lists are oldest first.
[[nodiscard]] std::vector<OutsideLanding> outside_landings(const std::vector<ForeignCommit>& commits,
                                                           const std::string& branch);

/// The branch no longer holds `former_tip`, which is empty if the branch had been deleted.
[[nodiscard]] Audit branch_rewritten(const std::string& branch, const Sha& former_tip, const Sha& tip,
                                     const std::string& pusher);

}  // namespace mergebot
