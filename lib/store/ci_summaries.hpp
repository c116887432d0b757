#pragma once

#include "core/model/ci.hpp"
#include "store/db.hpp"

/// What the bot last said of each PR's CI: in its comment, and in its own check.
namespace mergebot::store {

struct CiSummary {
  static constexpr std::int64_t perhaps_posted = -1;

  Sha merge_base;
  bool unexplained = false;  // it has a failure that more evidence could excuse
  std::int64_t comment = 0;  // its id, or 0 if there is none
  Instant written_at;
  std::string signal_key;  // the commits and runs that `signal` is about
  std::string signal;
  std::string text;  // empty while a write is in doubt

  bool operator==(const CiSummary&) const = default;
};

[[nodiscard]] CiSummary ci_summary(Db& db, RepoId repo, int pull);
void save_ci_summary(Db& db, RepoId repo, int pull, const CiSummary& summary, Instant now);

struct PublishedCheck {
  Instant time;
  Sha head;
  Outcome outcome = Outcome::pending;
  bool accepted = false;  // false too while that is in doubt
  std::string summary;
};

[[nodiscard]] std::optional<PublishedCheck> published_check(Db& db, RepoId repo, int pull);
[[nodiscard]] std::optional<PublishedCheck> published_check_of_head(Db& db, RepoId repo, const Sha& head);
/// For that PR, and for every other that has had a check on the same head.
void save_published_check(Db& db, RepoId repo, int pull, const PublishedCheck& check);
void forget_published_check(Db& db, RepoId repo, int pull);
/// The open PRs whose green checks have gone longest without a second look.
[[nodiscard]] std::vector<int> take_green_checks(Db& db, RepoId repo, int most, Instant now);

// These give open PRs.
[[nodiscard]] std::vector<int> unexplained_on_merge_base(Db& db, RepoId repo, const Sha& merge_base);
[[nodiscard]] std::vector<int> newest_unexplained(Db& db, RepoId repo, int most);
/// The `most` that were updated last, and all whose check is green.
[[nodiscard]] std::vector<int> recent_or_green_pulls(Db& db, RepoId repo, int most);

/// Those of closed PRs only.
void forget_ci_summaries_before(Db& db, RepoId repo, Instant time);

}  // namespace mergebot::store
