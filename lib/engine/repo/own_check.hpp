#pragma once

#include <optional>

#include "engine/repo/repo.hpp"

/// The check `mergebot`, under `ci.publish_check`.
namespace mergebot::engine {

/// For publish_verdict() and withdraw_check(), and the reading that leads up to them.
[[nodiscard]] Turns::Turn turn_to_publish(const Repo& repo, const Sha& head);

/// A new head or outcome is published at once, and other changes at `ci.comment_interval`. Returns when to come back
/// for those.
std::optional<Instant> publish_verdict(const Repo& repo, forge::CiResults& ci, const Pull& pull,
                                       const Verdict& verdict);

void withdraw_check(const Repo& repo, forge::CiResults& ci, int pull, const Sha& head);

/// Branch protection may require the check, so a landing makes sure that it is green, unless it speaks for another open
/// PR too.
void publish_before_landing(const Repo& repo, forge::CiResults& ci, const Pull& pull, const Verdict& verdict);

}  // namespace mergebot::engine
