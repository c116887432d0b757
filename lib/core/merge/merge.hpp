#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/gate/gate.hpp"

namespace mergebot {

enum class Phase { waiting, queued, landing, merged, failed, cancelled, reverted };

[[nodiscard]] std::string_view name_of(Phase phase);
[[nodiscard]] std::optional<Phase> phase_named(std::string_view name);

/// A PR as it was when the command was given.
struct PinnedPull {
  int number = 0;
  Sha head;
  std::string base;

  bool operator==(const PinnedPull&) const = default;
};

/// Where a merge stands in its branch's queue.
struct QueuePlace {
  int position = 0;  // 1 is the front
  int size = 0;
  std::optional<Instant> expected_at;  // none while it is held, or landings are paused
  std::string held;                    // Markdown: why it cannot be tested yet

  bool operator==(const QueuePlace&) const = default;
};

/// The latest merge of one PR.
struct Merge {
  std::int64_t serial = 0;  // counts the PR's merges, so that news of an earlier one is recognised
  Phase phase = Phase::waiting;
  std::vector<PinnedPull> pulls;  // the open PRs below it in its stack, lowest first, and then itself
  std::string target;
  std::string requester;
  MergeOptions options;
  std::string reason;  // of a forced merge
  Instant requested_at;
  bool announced = false;
  std::string cancelled_by;  // who stopped it, or asked to while a landing was under way
  Strings skipped;           // these two are from the verdict on which it landed
  Strings tolerated;
  Sha commit;                        // once merged
  std::optional<Instant> queued_at;  // set while it is in the queue, and kept if it ends there
  Duration time_in_queue{};          // of earlier stays; the merge's time limits do not count it
  std::optional<Priority> priority;  // as the command gave it
  bool owes_ci_labels = false;       // those of `merge.start_ci`, which are not added while people must act first
  std::map<int, Strings> approvers;  // of each of `pulls`, from the verdict on which it landed

  [[nodiscard]] bool active() const {
    return phase == Phase::waiting || phase == Phase::queued || phase == Phase::landing;
  }
  [[nodiscard]] bool in_queue() const { return active() && queued_at.has_value(); }
  /// In the queue its own checks grow no older, since its candidate is what is tested.
  [[nodiscard]] MergeOptions options_in_force() const {
    auto in_force = options;
    in_force.checks_aged_until = queued_at;
    return in_force;
  }
  bool operator==(const Merge&) const = default;
};

}  // namespace mergebot
