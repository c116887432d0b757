#pragma once

#include "engine/facts/ports.hpp"

namespace mergebot::engine {

enum class CiTags { in_step, await_vetting };

/// Whether the settings ask for CI tags, or the PR has some left from when they did.
[[nodiscard]] bool minds_ci_tags(const FactPorts& ports, int pull);

/// Makes, moves and deletes the PR's tags. `pull` is as the forge has just given it.
[[nodiscard]] CiTags keep_ci_tags(const FactPorts& ports, const Pull& pull);

}  // namespace mergebot::engine
