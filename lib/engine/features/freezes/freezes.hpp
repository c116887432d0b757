#pragma once

#include "engine/features/freezes/ports.hpp"

/// Tells an issue that looks like a freeze, and is none, what it lacks.
namespace mergebot::engine {

[[nodiscard]] Duties<FreezePorts> freeze_duties();
void tell_freezes(const Transaction& tx, const Heard& news);

}  // namespace mergebot::engine
