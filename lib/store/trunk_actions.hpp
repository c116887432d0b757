#pragma once

#include "core/trunk/breakage.hpp"
#include "store/db.hpp"

/// What the bot has done about the default branch, or is about to do.
namespace mergebot::store {

/// The tip that is in the mirror, which the history has yet to reach or has reached.
void set_trunk_tip(Db& db, RepoId repo, const Sha& tip);
[[nodiscard]] std::optional<Sha> trunk_tip(Db& db, RepoId repo);

struct StableBranch {
  std::string name;
  Sha commit;           // where it was last seen or put
  std::string refusal;  // why it cannot move on, if it cannot
};

[[nodiscard]] StableBranch stable_branch(Db& db, RepoId repo);
void save_stable_branch(Db& db, RepoId repo, const StableBranch& branch);

struct TrunkIssue {
  std::string marker;  // empty unless an issue is open, or may be
  int number = 0;      // 0 until it is known to be open
  std::string body;    // the report, as last written
  Strings jobs;        // all that it has named
  std::string refusal;
};

[[nodiscard]] TrunkIssue trunk_issue(Db& db, RepoId repo);
void save_trunk_issue(Db& db, RepoId repo, const TrunkIssue& issue);

enum class Measure { suggestion, revert };

[[nodiscard]] bool has_taken(Db& db, RepoId repo, const Sha& culprit, Measure measure);
/// False if it had been taken already.
[[nodiscard]] bool take(Db& db, RepoId repo, const Sha& culprit, Measure measure, Instant now);

[[nodiscard]] std::optional<OwnRerun> own_rerun(Db& db, RepoId repo, std::int64_t run);
void save_own_rerun(Db& db, RepoId repo, const OwnRerun& rerun, Instant now);
void forget_own_rerun(Db& db, RepoId repo, std::int64_t run);

/// True if the branch was last said to be otherwise.
[[nodiscard]] bool note_trunk_is_red(Db& db, RepoId repo, bool red);

}  // namespace mergebot::store
