#pragma once

#include <optional>
#include <vector>

#include "core/merge/commit_message.hpp"
#include "core/queue/lineup.hpp"
#include "engine/features/queue/ports.hpp"
#include "store/landings.hpp"

/// The last look at the entries of a candidate that has passed.
namespace mergebot::engine {

/// One PR as it would land now.
struct Seat {
  Sha parent;
  Sha commit;  // the candidate's own, if nothing about it has changed
  CommitMessage message;
};

/// One entry, looked at afresh.
struct Passenger {
  queue::Entry entry;
  std::optional<Situation> situation;
  std::vector<Seat> seats;  // one for each layer; none if it does not fit
  CandidatePassed event;
};

/// Reads the entries, and works out their commits from their heads, each on the one before and the first on `tip`.
[[nodiscard]] std::vector<Passenger> look_at_passengers(const QueuePorts& ports,
                                                        const std::vector<queue::Entry>& entries,
                                                        const queue::Trial& trial, const Sha& tip);

/// Whether the gate lets it land on `tip` now. If not, what follows from that is saved.
[[nodiscard]] bool may_board(const QueuePorts& ports, const Transaction& tx, const Passenger& passenger, const Sha& tip,
                             MergeMethod method);

}  // namespace mergebot::engine
