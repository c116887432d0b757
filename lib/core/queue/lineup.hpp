#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/merge/merge.hpp"
#include "core/queue/planner.hpp"

/// What is stored about one branch's queue, and the line that follows from it.
namespace mergebot::queue {

constexpr std::string_view branch_prefix = "mergebot/queue/";

struct Queue {
  std::string branch;
  Sha tip;  // as last seen
  double failure_rate = first_failure_rate;
  Duration run_time{};  // of a typical candidate
};

/// One merge in the queue.
struct Entry {
  int pull = 0;  // on which the merge was asked for
  std::int64_t serial = 0;
  Instant joined_at;
  std::vector<int> pulls;  // lowest first

  // Once it is built:
  Sha parent;
  std::vector<Sha> commits;  // one for each of `pulls`
  Sha tested_head;           // the PR's head, if its CI can stand for a candidate's

  std::string held_at;  // Lineup::fingerprint() when it last could not be built
  QueuePlace place;
  bool told = false;  // these two are about the merge's comment
  std::optional<Instant> told_expected_at;

  bool operator==(const Entry&) const = default;
};

/// One candidate, and how its CI went.
struct Trial {
  Sha commit;
  std::string ci_branch;  // empty if it needs no CI of its own
  Sha tested;             // the commit whose checks count: its own, or a PR's head with the same tree
  bool pushed = false;
  Instant started_at;
  Result result = Result::running;
  std::string failure;                     // Markdown
  std::vector<std::int64_t> rerun_checks;  // the failures that were given a second chance
  int length = 0;                          // in the line; not stored
};

struct Lineup {
  Queue queue;
  std::vector<Entry> entries;  // those built on one another from the tip, and then those yet to be built
  int built = 0;
  std::vector<Entry> held;
  std::vector<Trial> trials;  // the shortest first
  std::vector<Trial> stale_trials;
  std::vector<int> stale_builds;  // entries, by PR, whose commits no longer lead to the tip

  /// The last entry of the candidate of that length.
  [[nodiscard]] const Entry& entry(int length) const { return entries.at(static_cast<std::size_t>(length - 1)); }
  /// The tip for 0.
  [[nodiscard]] const Sha& commit_at(int length) const {
    return length == 0 ? queue.tip : entry(length).commits.back();
  }
  [[nodiscard]] const Trial& trial(int length) const;
  /// The PRs in the candidate of that length.
  [[nodiscard]] std::vector<int> pulls_in(int length) const;
  /// Changes whenever a held entry might have become buildable.
  [[nodiscard]] std::string fingerprint() const { return queue.tip + commit_at(built); }
  [[nodiscard]] Line line() const;
};

/// `entries` are in the order of joining, which is kept except that a held entry lets others pass.
[[nodiscard]] Lineup line_up(Queue queue, std::vector<Entry> entries, std::vector<Trial> trials);

/// The place of each of `lineup.entries`, and then of each of `lineup.held`.
[[nodiscard]] std::vector<QueuePlace> places_in(const Lineup& lineup, const Settings& settings, Instant now);

/// Whether the merge's comment is so far off that it is worth one of the few edits that GitHub allows.
[[nodiscard]] bool worth_telling(const Entry& entry, Instant now);

[[nodiscard]] std::string candidate_branch(const std::string& base, int last_pull, const Sha& commit);

}  // namespace mergebot::queue
