#pragma once

#include <optional>

#include "engine/repo/repo.hpp"

/// The check `mergebot`, under `ci.publish_check`.
namespace mergebot::engine {

/// A new head or outcome is published at once, and other changes at `ci.comment_interval`. Returns when to come back
/// for those.
std::optional<Instant> publish_verdict(const Repo& repo, forge::CiResults& ci, const Pull& pull,
                                       const Verdict& verdict);

/// Branch protection may require the check, so a landing makes sure that it is green.
void publish_before_landing(const Repo& repo, forge::CiResults& ci, const Pull& pull, const Verdict& verdict);

}  // namespace mergebot::engine
