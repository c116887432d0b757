#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/diagnosis/quarantine.hpp"
#include "core/model/settings.hpp"
#include "core/trunk/history.hpp"

/// Who broke a job of the default branch, and what may be done about it.
namespace mergebot {

/// Failures that came and went together, within a job's most recent stretch of red commits.
struct Breakage {
  TrunkResult first;   // on the first bad commit
  TrunkResult newest;  // on the last red one
  TrunkCommit first_bad;
  /// The last commit known to be without them. Nothing if none is, or if they may have come from another shard.
  std::optional<TrunkCommit> last_good;
  std::optional<TrunkCommit> fixed_by;       // the first commit after it that was without them, or without the job
  Strings failures;                          // empty if the job's logs name none
  std::vector<TrunkCommit> suspect_commits;  // the oldest first; of very many, the newest

  /// One line for them: the log's own if it is about one of them.
  [[nodiscard]] std::string line() const;
  /// Whether each is a test with a mark.
  [[nodiscard]] bool is_quarantined(const std::vector<QuarantineMark>& marks) const;

  [[nodiscard]] const std::string& job() const { return first.check.name; }
  /// How many commits may have broken it; 0 if that is unknown.
  [[nodiscard]] std::int64_t suspects() const { return last_good ? first_bad.position - last_good->position : 0; }
  /// One commit, or the commits of one PR.
  [[nodiscard]] bool has_culprit() const;
};

/// Tests move between shards. Where a failure shows in one as it leaves another, the two breakages become one.
void join_across_shards(std::vector<Breakage>& of_shards);

/// Whether the job is red now. One that has not reported on newer commits for the whole `window` is not.
[[nodiscard]] bool is_unfixed(const Breakage& breakage, std::int64_t tip_position, Instant now, Duration window);

/// Whether a red job makes the branch red: it is required, or nothing is.
[[nodiscard]] bool makes_trunk_red(const std::string& job, const TrunkSettings& settings);

/// Whether one PR alone, which is no revert, broke the job less than `window` ago, as far as its log shows.
[[nodiscard]] bool points_at_pull(const Breakage& breakage, Instant now, Duration window);

/// A re-run of a workflow's failed jobs that the bot wants, or has been granted.
struct OwnRerun {
  std::int64_t run = 0;
  int attempt = 0;              // the one that failed
  std::int64_t last_check = 0;  // the highest id among that attempt's jobs
  bool granted = false;
};

enum class RevertStep { nothing, rerun, revert };

/// For a breakage that points at a PR. `on_culprit` has every attempt there, and `rerun` is of the job's workflow run.
[[nodiscard]] RevertStep next_revert_step(const Breakage& breakage, const std::vector<TrunkResult>& on_culprit,
                                          const std::optional<OwnRerun>& rerun, const TrunkSettings& settings);

}  // namespace mergebot
