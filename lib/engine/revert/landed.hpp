#pragma once

#include <optional>

#include "core/revert/landed_change.hpp"
#include "engine/context.hpp"
#include "store/landings.hpp"

/// What a PR put on a branch, whether the bot landed it or somebody merged it on the forge.
namespace mergebot::engine {

/// The PR's latest landing, reverted or not. One that only the forge knows of has no id, and no method or time yet.
[[nodiscard]] std::optional<store::Landing> find_landing(const Context& context, const Pull& pull);

/// Throws TransientError while the branch may hold a revert of this landing that the records do not show.
void await_revert_in_doubt(const Context& context, const store::Landing& landing);

/// Found by comparing changes, never from messages. Nothing if the commits cannot be told from their neighbours.
[[nodiscard]] std::optional<LandedChange> find_landed_change(const Context& context, const Pull& pull,
                                                             const store::Landing& landing);

/// The PR that brought this commit to its branch, by the bot's records or else the forge's.
[[nodiscard]] std::optional<int> pull_that_brought(const Context& context, const Sha& commit);

}  // namespace mergebot::engine
