#pragma once

#include <optional>

#include "core/revert/landed_change.hpp"
#include "engine/facts/ports.hpp"
#include "store/landings.hpp"

/// What a PR put on a branch, whether the bot landed it or somebody merged it on the forge.
namespace mergebot::engine {

/// The PR's latest landing, reverted or not. One that only the forge knows of has no id, and no method or time yet.
[[nodiscard]] std::optional<store::Landing> find_landing(const Repo& repo, const Pull& pull);

/// The same, but under the present name of a default branch that has been renamed since.
[[nodiscard]] std::optional<store::Landing> locate_landing(const FactPorts& ports, const Pull& pull);

/// The commit up to `tip` that took the whole change out again, if it has stayed out. It is found by comparing trees.
[[nodiscard]] std::optional<Sha> find_revert_by_hand(const FactPorts& ports, const Pull& pull,
                                                     const store::Landing& landing, const Sha& tip);

/// Whether `tip` has the landing, and nobody has reverted it.
[[nodiscard]] bool still_stands(const FactPorts& ports, const Pull& pull, const store::Landing& landing,
                                const Sha& tip);

/// Whether the branch may hold a revert of this landing that the records do not show.
[[nodiscard]] bool may_be_reverted(const Repo& repo, const store::Landing& landing);

/// Found by comparing changes, never from messages. Nothing if the commits cannot be told from their neighbours.
[[nodiscard]] std::optional<LandedChange> find_landed_change(const FactPorts& ports, const Pull& pull,
                                                             const store::Landing& landing);

/// The PR that brought this commit to its branch, by the bot's records or else the forge's.
[[nodiscard]] std::optional<int> pull_that_brought(const FactPorts& ports, const Sha& commit);

}  // namespace mergebot::engine
