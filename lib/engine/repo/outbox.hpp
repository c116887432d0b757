#pragma once

#include "core/model/effect.hpp"
#include "engine/repo/run.hpp"
#include "forge/issues.hpp"
#include "forge/pulls.hpp"

namespace mergebot::engine {

/// Saves effects on one PR or issue with the state that called for them. Those on the forge then happen in order.
void emit(const Transaction& tx, int number, const Effects& effects);

/// Whether the bot has yet to close a PR that it has landed.
[[nodiscard]] bool is_being_closed(const Transaction& tx, int pull);

struct OutboxPorts {
  const Repo& repo;
  forge::Pulls& pulls;
  forge::Issues& issues;
};

[[nodiscard]] Duties<OutboxPorts> outbox_duties();

}  // namespace mergebot::engine
