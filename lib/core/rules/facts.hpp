#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/checks/check_names.hpp"
#include "core/model/people.hpp"
#include "core/model/pull.hpp"
#include "core/model/rule.hpp"
#include "core/model/settings.hpp"
#include "core/model/timeline.hpp"
#include "core/rules/code_owners.hpp"

/// What the rules and the gate judge.
namespace mergebot {

/// What the admins have decided for a repository.
struct Policy {
  Rules rules;
  std::string rules_error;  // why the rules file cannot be read; then nothing passes
  Settings settings;
  std::string settings_error;  // likewise; `settings` then come from the last version that could be
};

/// How the change that a review judged relates to the one that would land.
enum class ReviewedChange { current, same, different, unknown_base };

struct Opinion {
  Review review;
  ReviewedChange change = ReviewedChange::current;
};

/// Who, besides its author, has pushed a change that a PR still holds.
struct Changers {
  Strings logins;
  bool unknown = false;            // somebody has, and there is no record of who
  Strings retargeters;             // those who have changed its base, the bot aside
  bool from_unknown_base = false;  // it may have taken anybody's commits along from there
};

/// What a PR does to the files that hold the policy.
struct PolicyChange {
  Strings guarded;          // the changed ones that need an admin's approval
  std::string rules_error;  // why each would be invalid once it has landed
  std::string settings_error;
  bool mends_settings = false;  // it changes the settings file, and all the settings can then be read
};

struct PullFacts {
  Pull pull;
  std::string default_branch;
  std::string target;            // the branch it would land on: its base, or the base of its stack
  Strings files;                 // every changed path, with both names of a renamed file
  Strings submodules;            // the changed paths that are submodules
  Strings conflicts;             // paths that do not merge into the target
  bool changes_nothing = false;  // merging it would leave the target as it is
  PolicyChange policy_change;
  std::vector<Opinion> opinions;  // from opinions_on()
  std::optional<Instant> reverted_at;
  People people;  // roles of the author and the reviewers; the teams that the rules name
  std::vector<Check> checks;
  BaseChecks base_checks;
  std::optional<int> freeze;  // the issue that freezes merges
  Timeline timeline;
  Changers changers;
  std::optional<Instant> landed_at;  // when the target last took this PR, or its head through another, or gave it back
  std::optional<Instant> new_head_seen_at;  // nothing if this head has landed before
  Ownership ownership;
};

}  // namespace mergebot
