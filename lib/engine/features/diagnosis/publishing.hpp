#pragma once

#include <optional>

#include "engine/features/diagnosis/ports.hpp"

/// Keeps the check `mergebot` true. It belongs to a commit, so it speaks for every open PR with that head.
namespace mergebot::engine {

/// With the options of the PR's active merge, if it has one.
[[nodiscard]] Verdict verdict_in_force(const Repo& repo, const Situation& situation);

/// `verdict` must come from fresh facts if it is ready. Returns when to come back, if time alone changes something.
[[nodiscard]] std::optional<Instant> publish_for_head(const DiagnosisPorts& ports, const Situation& situation,
                                                      const Verdict& verdict);

/// If the PR has closed or moved on, the check that it left behind must not stay green, nor hold other PRs back.
void leave_former_head(const DiagnosisPorts& ports, int pull);

/// Taking a green check back must not wait for the allowance.
[[nodiscard]] forge::Urgency urgency_of_report(const Repo& repo, int pull);

/// For news that changes a verdict and nothing in the CI comment.
void report_if_published(const Transaction& tx, int pull);
/// A few green checks each round, for what no webhook tells: a lost one, a changed team, a base that has moved.
void recheck_green_checks(const Transaction& tx);

}  // namespace mergebot::engine
