#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/queue/lineup.hpp"
#include "engine/features/queue/ports.hpp"

/// What the gate and the settings say about the queue's entries.
namespace mergebot::engine {

/// Like read_situation(), but if the forge refuses to show the PR, that ends its merge and nobody else's.
[[nodiscard]] std::optional<Situation> read_entry(const QueuePorts& ports, const queue::Entry& entry);

[[nodiscard]] Judgement judge_entry(const QueuePorts& ports, const queue::Entry& entry, const Situation& situation);

/// The entry's facts, remembered ones if `facts` allows and they are about the queue's tip. Nothing if the gate has
/// ended its merge.
[[nodiscard]] std::optional<Situation> assess_entry(const QueuePorts& ports, const queue::Queue& queue,
                                                    const queue::Entry& entry, Facts facts = Facts::remembered);

/// A test that one of these issues quarantines has to pass.
[[nodiscard]] std::vector<int> issues_fixed_by(const Situation& situation);

/// Brings the entry's PRs, lanes and priority up to date.
void sort_entry(const QueuePorts& ports, const queue::LaneMap& lanes, const queue::Queue& queue, queue::Entry entry);

void end_entry(const Repo& repo, const Transaction& tx, const queue::Entry& entry, const std::string& why);
/// Ends its hold. The gate looks at it before it displaces anybody.
void release_entry(const Transaction& tx, const queue::Entry& entry);

}  // namespace mergebot::engine
