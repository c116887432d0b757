#pragma once

#include "engine/context.hpp"

namespace mergebot::engine {

enum class CiTags { in_step, await_vetting };

/// Whether the settings ask for CI tags, or the task's PR has some left from when they did.
[[nodiscard]] bool minds_ci_tags(const Context& context);

/// Makes, moves and deletes the PR's tags. `pull` is as the forge has just given it.
[[nodiscard]] CiTags keep_ci_tags(const Context& context, const Pull& pull);

}  // namespace mergebot::engine
