#pragma once

#include <string_view>
#include <vector>

#include "core/checks/pull_history.hpp"

namespace mergebot {

/// The checks of a PR: fold_checks(), but only what tested this PR as it is counts, and what is expected of it and has
/// no such result is pending, with its `absence`.
[[nodiscard]] std::vector<Check> weigh_evidence(const CiReport& report, const PullHistory& history,
                                                std::string_view own_login, Instant now);

}  // namespace mergebot
