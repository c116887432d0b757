#pragma once

#include "engine/repo/run.hpp"

namespace mergebot::engine {

/// Comments older than this are forgotten, so the catch-up leaves them alone too.
constexpr Duration remark_retention = std::chrono::days(90);

struct PruneInbox {
  static constexpr Kind kind{.name = "prune_inbox", .lane = {"upkeep"}};
};

[[nodiscard]] Duties<Repo> upkeep_duties();

}  // namespace mergebot::engine
