#pragma once

#include <string>
#include <vector>

#include "core/queue/records.hpp"

namespace mergebot::queue {

/// A candidate that fits the line as it is now.
struct Contender {
  Trial trial;
  Positions members;
  std::vector<Step> steps;  // those yet to land

  [[nodiscard]] int last() const { return members.back(); }
};

/// The line that follows from what is stored.
struct Lineup {
  Queue queue;
  std::vector<Entry> entries;  // in order
  std::vector<Entry> held;     // and so are these
  std::vector<Contender> candidates;
  std::vector<Trial> controls;
  std::vector<Trial> stale;
  Line line;

  [[nodiscard]] const Entry& entry(int position) const { return entries.at(static_cast<std::size_t>(position - 1)); }
  [[nodiscard]] const Contender& candidate(int last) const;
  [[nodiscard]] Lanes lanes_of(const Positions& positions) const;
  /// The entries, and then the held ones.
  [[nodiscard]] std::vector<Entry> everybody() const;
  /// Changes whenever the candidate, once landed, might no longer be what was tested.
  [[nodiscard]] std::string ground_of(const Contender& candidate) const;
  /// The commits without any PR on whose CI a failed candidate or a held entry waits.
  [[nodiscard]] std::vector<Sha> yardsticks() const;
};

/// `entries` are in the order of joining. An entry goes ahead of those of a lower priority, unless they have waited
/// very long.
[[nodiscard]] Lineup line_up(Queue queue, std::vector<Entry> entries, std::vector<Trial> trials);

/// The held entries that should be looked at again: what was in their way has gone, or the tip is due another try.
[[nodiscard]] std::vector<Entry> due_for_release(const Lineup& lineup, Instant now);
/// When the next of them will be.
[[nodiscard]] std::optional<Instant> next_release(const Lineup& lineup);

[[nodiscard]] std::string candidate_branch(const std::string& base, const Trial& trial);

}  // namespace mergebot::queue
