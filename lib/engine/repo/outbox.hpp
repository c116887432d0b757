#pragma once

#include "core/model/effect.hpp"
#include "engine/repo/run.hpp"
#include "forge/issues.hpp"
#include "forge/pulls.hpp"

namespace mergebot::engine {

/// Saves effects on one PR or issue with the state that called for them. Those on the forge then happen in order.
void emit(const Transaction& tx, int number, const Effects& effects);

/// For a PR that has been read afresh. No request is spent on removing a label that it was never seen to have.
void note_labels_to_remove(const Transaction& tx, const Pull& pull);

/// Whether the bot has yet to close a PR that it has landed.
[[nodiscard]] bool is_being_closed(const Transaction& tx, int pull);

struct OutboxPorts {
  const Repo& repo;
  forge::Pulls& pulls;
  forge::Issues& issues;
};

[[nodiscard]] Duties<OutboxPorts> outbox_duties();

}  // namespace mergebot::engine
