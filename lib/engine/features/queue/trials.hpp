#pragma once

#include <optional>
#include <vector>

#include "core/queue/lineup.hpp"
#include "core/queue/ruling.hpp"
#include "engine/features/queue/ports.hpp"

/// The CI of the queue's candidates.
namespace mergebot::engine {

/// The checks of a trial's commit, with the classes and lines of the failures that bear on `names` or, for a try, of
/// them all. The tests that `fixes` quarantine get no excuse.
[[nodiscard]] std::vector<Check> diagnosed_checks(const QueuePorts& ports, const queue::Trial& trial,
                                                  const Strings& names, const std::vector<int>& fixes, Facts facts);

/// Sooner than the ruling's deadline while a log is awaited.
[[nodiscard]] queue::Ruling mindful_of_logs(queue::Ruling ruling, const std::vector<Check>& checks, Instant now);

/// Returns it as pushed, or as failed. The caller saves it.
[[nodiscard]] queue::Trial push_trial(const QueuePorts& ports, queue::Trial trial);
void save_trial(const QueuePorts& ports, const queue::Queue& queue, queue::Trial trial);

/// Brings each candidate's result up to date, and re-runs flaky jobs. Returns when to look again, news or no news.
[[nodiscard]] std::optional<Instant> follow_trials(const QueuePorts& ports, const queue::Lineup& lineup);

/// Asks the forge whether the candidate has still passed, and saves what it learns if not.
[[nodiscard]] bool confirm_passed(const QueuePorts& ports, const queue::Lineup& lineup,
                                  const queue::Contender& candidate);

}  // namespace mergebot::engine
