#pragma once

#include <string>

#include "base/time.hpp"
#include "simulation/random.hpp"

namespace mergebot::simulation {

constexpr const char* auto_label = "automerge";
constexpr const char* shared_file = "shared.txt";
constexpr const char* owner_of_shared_file = "carol";

/// The parts of a repository's policy that only some runs have.
struct HouseRules {
  bool merges_by_label = false;
  bool per_path = false;  // the shared file has a rule of its own
  bool has_outages = false;
  bool has_lanes = false;  // if there is a queue
  Instant frozen_from;     // by the calendar; both are the epoch if it never is
  Instant frozen_to;

  [[nodiscard]] static HouseRules at_random(Random& random, Instant now);

  [[nodiscard]] std::string rules() const;
  /// Keys of `merge`, each followed by a comma.
  [[nodiscard]] std::string merge_settings() const;
  [[nodiscard]] bool frozen_at(Instant time) const { return frozen_from <= time && time < frozen_to; }
};

}  // namespace mergebot::simulation
