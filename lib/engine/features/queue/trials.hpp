#pragma once

#include "core/queue/lineup.hpp"
#include "engine/features/queue/ports.hpp"

/// The CI of the queue's candidates.
namespace mergebot::engine {

/// Records the candidates of these lengths, whose entries have been built. Their branches are pushed afterwards.
void start_trials(const QueuePorts& ports, const queue::Lineup& lineup, const std::vector<int>& lengths);

void push_trial(const QueuePorts& ports, const std::string& branch, queue::Trial trial);

/// Brings each candidate's result up to date, and re-runs flaky jobs. Returns when to look again, news or no news.
[[nodiscard]] std::optional<Instant> follow_trials(const QueuePorts& ports, const queue::Lineup& lineup);

/// Asks the forge whether the candidate has still passed, and saves what it learns if not.
[[nodiscard]] bool confirm_passed(const QueuePorts& ports, const queue::Lineup& lineup, const queue::Trial& trial);

}  // namespace mergebot::engine
