#pragma once

#include <string>

#include "base/time.hpp"
#include "simulation/history.hpp"
#include "simulation/random.hpp"

namespace mergebot::simulation {

constexpr const char* auto_label = "automerge";
constexpr const char* backport_label = "backport/release";
constexpr const char* shared_file = "shared.txt";
constexpr const char* trusted_author = "alice";

constexpr const char* rules_file = ".github/merge_rules.yaml";
constexpr const char* settings_file = ".github/mergebot.yaml";
// What either holds when it is broken.
constexpr const char* bad_yaml = "[{name: ";
constexpr const char* symbolic_link = "-> elsewhere";

/// The parts of a repository's policy that only some runs have.
struct HouseRules {
  bool is_owners = false;  // the owner locks it, and the repository's own files would allow anything
  bool in_files = false;
  bool is_read_early = true;  // the bot knows it before anybody acts
  bool merges_by_label = false;
  bool per_path = false;  // the shared file has a rule of its own
  bool has_code_owners = false;
  bool trusts_author = false;  // a rule with `authors` asks no approval of the trusted one
  bool backports = false;
  bool notifies = false;
  bool has_outages = false;
  bool has_lanes = false;  // if there is a queue
  Instant frozen_from;     // by the calendar; both are the epoch if it never is
  Instant frozen_to;

  [[nodiscard]] static HouseRules at_random(Random& random, Instant now);

  [[nodiscard]] std::string rules() const;
  /// Keys of `merge`, each followed by a comma.
  [[nodiscard]] std::string merge_settings() const;
  /// The same for the top level.
  [[nodiscard]] std::string other_settings() const;
  /// What the repository holds besides the policy itself.
  [[nodiscard]] Files files() const;

  /// One of these must approve a change to the path. Empty if any writer may.
  [[nodiscard]] Strings owners_of(const std::string& path) const;
  [[nodiscard]] bool frozen_at(Instant time) const { return frozen_from <= time && time < frozen_to; }
};

}  // namespace mergebot::simulation
