#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/merge/commit_message.hpp"
#include "engine/facts/situation.hpp"
#include "engine/landing/ports.hpp"
#include "engine/repo/run.hpp"
#include "store/landings.hpp"
#include "store/reverts.hpp"

/// The only code that moves a base branch. All of it runs in the branch's lane.
namespace mergebot::engine {

/// Until when a landing must not be tried: a `cancel` may be waiting for its turn, or an earlier try, which could land
/// as well, may be on its way.
[[nodiscard]] std::optional<Instant> landing_held_until(const Transaction& tx, const store::Landing& landing);

/// Records landings as in doubt, in the transaction that permits them and before they are tried.
void record_tries(const Transaction& tx, std::vector<store::Landing>& landings);
void forget_tries(const Transaction& tx, const std::vector<store::Landing>& landings);

/// To ask when a request has come between the permit and the write: whether no news and no `cancel` came meanwhile.
[[nodiscard]] bool may_still_land(const Transaction& tx, const Situation& situation, std::size_t lowest_layer = 0);

// These three confirm what went through, and forget what was refused. After a fault, or a push that found the branch
// moved, it stays in doubt.

/// One push for all, which are recorded, lowest first, and each on top of the one before.
[[nodiscard]] git::PushResult push_landings(const LandingPorts& ports, const std::vector<store::Landing>& landings);
/// The same, and records them first.
[[nodiscard]] git::PushResult push_reverts(const LandingPorts& ports, std::vector<store::Revert> reverts);
/// Through the forge's merge API; an empty `message` is left to the forge. Returns its refusal.
[[nodiscard]] std::optional<forge::Refused> merge_on_forge(const LandingPorts& ports, const store::Landing& landing,
                                                           const CommitMessage& message);

/// Whether the task should wait a moment and ask again. Only its waits use up the patience, and faults do not.
[[nodiscard]] bool may_pass(const forge::Refused& refusal, const Run& run);

/// Looks at the branch, and at the PRs that the forge was asked to merge, to learn which landings and reverts in doubt
/// happened. Asks nothing if none is.
void settle_doubts(const LandingPorts& ports, const std::string& branch);

/// Records that the revert happened, and announces it. Once only, however often it is called.
void confirm_revert(const Repo& repo, const Transaction& tx, const store::Revert& revert);

}  // namespace mergebot::engine
