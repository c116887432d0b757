#pragma once

#include <vector>

#include "core/gate/blocker.hpp"
#include "core/rules/facts.hpp"

namespace mergebot {

/// What stands against a PR because the settings cannot be read, or because of what it does to the policy's files.
[[nodiscard]] std::vector<Blocker> policy_file_blockers(const PullFacts& facts, const Policy& policy);

}  // namespace mergebot
