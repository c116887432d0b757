#pragma once

#include <string>
#include <vector>

#include "server/setup/findings.hpp"
#include "store/repos.hpp"

namespace mergebot::server::setup {

/// Where a repository's rules and settings come from, and whatever in them is broken or has no effect.
[[nodiscard]] std::vector<Finding> judge_policy(store::Db& db, const store::Repo& repo,
                                                const MapIgnoringCase<std::string>& channels);

}  // namespace mergebot::server::setup
