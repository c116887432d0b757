#pragma once

#include "engine/features/catch_up/ports.hpp"

/// Some forges' webhooks say only that something has changed. It is read, and passed on as if a webhook had told it.
namespace mergebot::engine {

[[nodiscard]] Duties<CatchUpPorts> hint_duties();

void follow_hint(const Transaction& tx, const Heard& news);

}  // namespace mergebot::engine
