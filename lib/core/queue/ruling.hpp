#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/queue/lineup.hpp"

/// What the checks of one candidate mean, and how that is put to people.
namespace mergebot::queue {

struct Ruling {
  Result result = Result::running;
  std::string failure;  // Markdown
  std::set<std::int64_t> rerun_runs;
  std::vector<std::int64_t> rerun_checks;
  std::optional<Instant> deadline;  // while it runs: when to look again even if nothing happens
};

/// Whether `queue.checks` asks for it.
[[nodiscard]] bool is_required(const Check& check, const QueueSettings& settings);

/// It is required, or it failed in a run whose required jobs were then skipped, as after a broken build.
[[nodiscard]] bool bears_on_candidate(const Check& check, const std::vector<Check>& checks,
                                      const QueueSettings& settings);

/// A failure of the class `flaky`, or a cancelled job, is run again once; an `undiagnosed` one is waited for.
[[nodiscard]] Ruling rule_on(const Trial& trial, const std::vector<Check>& checks, const Settings& settings,
                             Instant now);

/// Whether the checks of a PR's head leave nothing for a candidate with the same tree to show. A skipped job may be
/// one that runs only on a push, and a fork's jobs run without secrets.
[[nodiscard]] bool stands_for_a_candidate(const Pull& pull, const std::vector<Check>& checks, const Settings& settings);

// These give Markdown.
/// Why the last entry of that failed candidate leaves.
[[nodiscard]] std::string blame_text(const Lineup& lineup, int length);
[[nodiscard]] std::string held_by_conflict(const Strings& paths);
[[nodiscard]] std::string held_as_empty();
[[nodiscard]] std::string held_by_shared_pull(int pull);

}  // namespace mergebot::queue
