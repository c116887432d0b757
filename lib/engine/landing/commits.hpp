#pragma once

#include "core/merge/commit_message.hpp"
#include "engine/facts/situation.hpp"
#include "engine/landing/ports.hpp"
#include "store/landings.hpp"

/// What a PR becomes on its base.
namespace mergebot::engine {

[[nodiscard]] SquashSource squash_source(const LandingPorts& ports, const Layer& layer, const Strings& approvers);

/// Whether the PR is a revert or a cherry-pick whose title and commit messages are still as the bot wrote them.
[[nodiscard]] bool is_as_proposed(const LandingPorts& ports, const store::Landing& landing);

/// Writes the PR's one commit, with the tree of `layer.change`, into the mirror.
[[nodiscard]] Sha write_squashed(const LandingPorts& ports, const Layer& layer, const Strings& approvers,
                                 const Sha& parent, Instant time);

/// The record of one layer's landing by a push, but for its commit.
[[nodiscard]] store::Landing landing_of_layer(const Situation& situation, std::size_t layer, Instant now);

}  // namespace mergebot::engine
