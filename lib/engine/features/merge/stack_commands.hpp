#pragma once

#include <string>

#include "engine/repo/replies.hpp"

/// A merge that was asked for on one PR also lands those below it, so their `cancel` and `status` must know of it.
namespace mergebot::engine {

/// Cancels the merges above this PR that would land it, and returns what to say of that here: nothing if there is none.
[[nodiscard]] Effects cancel_merges_above(const Repo& repo, const Transaction& tx, int pull, const std::string& by);

/// A paragraph for `status`, or nothing.
[[nodiscard]] std::string describe_merges_above(const Repo& repo, int pull);

}  // namespace mergebot::engine
