#pragma once

#include <string>

#include "simulation/books.hpp"

/// Judges the PRs that the bot opens for the backport label.
namespace mergebot::simulation {

/// What is wrong with one that has just been opened. Empty if nothing is.
[[nodiscard]] std::string flaw_of_backport(Hub& hub, const Books& books, const Pull& backport);
/// Whether a writer's label is on a landed PR, with neither a backport nor a reason why not.
[[nodiscard]] bool is_owed_a_backport(Hub& hub, const Books& books, int pull);

}  // namespace mergebot::simulation
