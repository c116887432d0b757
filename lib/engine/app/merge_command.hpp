#pragma once

#include "engine/app/wiring.hpp"
#include "engine/repo/replies.hpp"

namespace mergebot::engine {

/// `merge`, which with `-r` takes the rebase feature as well.
Step run_merge(const Wiring& wiring, const Invocation& invocation, const MergeCommand& command);

}  // namespace mergebot::engine
