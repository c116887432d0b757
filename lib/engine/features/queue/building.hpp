#pragma once

#include <set>
#include <vector>

#include "core/queue/lineup.hpp"
#include "engine/features/queue/ports.hpp"

/// Turns PRs into the commits of a trial.
namespace mergebot::engine {

/// The PR's change as it would be on `parent`, a commit of the queue.
[[nodiscard]] Change change_on(const QueuePorts& ports, const Layer& layer, const Sha& parent);

struct Built {
  std::vector<queue::Step> steps;  // none if a PR conflicts, or changes nothing
  Strings conflicts;
  Strings files;  // that the commits really change
};

/// One commit for each PR of the entry, on top of `parent`.
[[nodiscard]] Built build_entry(const QueuePorts& ports, const queue::Entry& entry, const Situation& situation,
                                Sha parent);

/// Writes the commit, dated now or a moment later: one that has been a trial carries that one's CI, and is never made
/// again.
[[nodiscard]] Sha write_unused(const QueuePorts& ports, git::Commit commit);

/// A trial of the last of these commits, to be pushed as a branch of its own.
[[nodiscard]] queue::Trial new_trial(const std::string& branch, queue::Purpose purpose, const Sha& commit,
                                     std::vector<queue::Step> steps, Instant now);

/// Builds and records the candidates that end in these entries. It stops at an entry that does not fit, which is then
/// held, or moves to more lanes, or leaves. False if the tip has moved meanwhile. The entries in `refuted` get a
/// candidate even if their own CI seems to stand for one.
[[nodiscard]] bool start_candidates(const QueuePorts& ports, const queue::LaneMap& lanes, const queue::Lineup& lineup,
                                    const queue::Positions& lasts, const std::set<int>& refuted);

[[nodiscard]] Strings paths_between(git::Mirror& mirror, const Sha& from, const Sha& to);

}  // namespace mergebot::engine
