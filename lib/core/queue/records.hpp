#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/merge/merge.hpp"
#include "core/queue/lanes.hpp"
#include "core/queue/line.hpp"

/// What is stored about one branch's queue.
namespace mergebot::queue {

constexpr std::string_view branch_prefix = "mergebot/queue/";
constexpr std::string_view try_prefix = "mergebot/try/";

struct Queue {
  std::string branch;
  Sha tip;  // as last seen
  double failure_rate = first_failure_rate;
  Duration run_time{};      // of a typical candidate
  Lanes unproven{true};     // where the tip is not known to pass
  std::string last_blamed;  // the failure lines for which the last PR left, if none has landed since
  std::string sorted_by;    // sorting_key() of the settings that gave the entries their lanes and priorities
  std::string stopped;      // Markdown: the freeze that holds every landing
  Sha followed_tip;         // up to which `unproven` and the holds have followed the tip's moves
  Sha told_red;             // the last tip of which a notice said that it holds the queue
};

/// Why an entry stands aside. It keeps its place.
struct Hold {
  std::string why;          // Markdown
  std::vector<int> behind;  // the entries, by PR, that are in its way
  Sha red_commit;           // or the commit without it that fails the same way,
  Strings red_checks;       // in these checks
  Instant since;

  bool operator==(const Hold&) const = default;
};

/// One merge in the queue.
struct Entry {
  int pull = 0;  // on which the merge was asked for
  std::int64_t serial = 0;
  Instant joined_at;
  std::vector<int> pulls;  // lowest first
  Priority priority = Priority::normal;
  Lanes lanes{true};
  std::vector<int> fixes;  // the issues that its PRs say they fix
  int changes = 0;         // news that may have outdated the last four
  std::optional<Hold> hold;
  QueuePlace place;
  bool told = false;  // these two are about the merge's comment
  std::optional<Instant> told_expected_at;

  bool operator==(const Entry&) const = default;
};

/// One PR's commit in a candidate.
struct Step {
  int entry = 0;  // by its PR
  std::int64_t serial = 0;
  int pull = 0;
  Sha parent;
  Sha commit;
};

[[nodiscard]] inline std::vector<int> pulls_of(const std::vector<Step>& steps) { return mapped(steps, &Step::pull); }

enum class Purpose {
  candidate,
  control,  // the tip alone, to learn whether it fails too
  try_run,
};

/// One commit under test, and how its CI went.
struct Trial {
  Sha commit;
  Purpose purpose = Purpose::candidate;
  std::vector<Step> steps;  // as it was built, so some may have landed since
  std::string ci_branch;    // empty if it needs no CI of its own
  Sha tested;               // the commit whose checks count: its own, or a PR's head with the same tree
  bool pushed = false;
  Instant started_at;
  Result result = Result::running;
  std::vector<std::int64_t> rerun_checks;  // the failures that were given a second chance
  std::string checked_on;                  // Lineup::ground_of() when it was last found to match the tip

  // Once it has failed:
  std::string failure;    // Markdown
  Strings failed_checks;  // those that ran and failed, or hung
  Instant failed_at;
  bool excused = false;  // it failed during a pause or a freeze, which may have been for that very fault
  Sha compared_with;     // the tip, or a control

  Instant refused_since;  // once it has passed: by the forge, for a cause that may pass
};

}  // namespace mergebot::queue
