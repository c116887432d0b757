#pragma once

#include <optional>

#include "engine/facts/ports.hpp"

/// Gathers the facts that the gate judges.
namespace mergebot::engine {

/// Even urgent work may only judge: what it finds ready is read again in the branch's lane.
enum class Purpose { may_land, only_judges };

/// Asks the forge, and remembers the answer. Failures whose logs are unread are `undiagnosed`, and left to a task.
[[nodiscard]] Situation read_situation(const FactPorts& ports, int number, Purpose purpose = Purpose::may_land);

/// The last one read, with the checks as webhooks have told them since. Nothing if anything else has changed.
[[nodiscard]] std::optional<Situation> recall_situation(const FactPorts& ports, int number);

}  // namespace mergebot::engine
