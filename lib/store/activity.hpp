#pragma once

#include "core/model/pull.hpp"
#include "store/audit.hpp"

/// What has been going on in a repository, for the web pages. Every list has the newest first.
namespace mergebot::store {

/// Empty if it is not known.
[[nodiscard]] std::string pull_title(Db& db, RepoId repo, int pull);
[[nodiscard]] std::vector<int> open_pull_numbers(Db& db, RepoId repo);

struct PastLanding {
  int pull = 0;
  std::string author;
  std::string branch;
  Sha commit;
  Instant time;
  bool reverted = false;
};
[[nodiscard]] std::vector<PastLanding> recent_landings(Db& db, RepoId repo, int most);
[[nodiscard]] int count_landings(Db& db, RepoId repo, Instant since);

struct PastRevert {
  int pull = 0;
  std::string requester;
  std::string reason;
  std::string classification;
  Instant time;
};
[[nodiscard]] std::vector<PastRevert> recent_reverts(Db& db, RepoId repo, Instant since, int most);

/// Their entries in the audit log.
[[nodiscard]] std::vector<AuditEntry> recent_forced_merges(Db& db, RepoId repo, int most);

/// The entries that tell why merges left a queue without landing.
[[nodiscard]] std::vector<AuditEntry> recent_departures(Db& db, RepoId repo, Instant since, int most);

struct PastMerge {
  Instant time;
  bool forced = false;
  std::optional<Duration> took;  // from the command; nothing if none was given on this PR
};
[[nodiscard]] std::vector<PastMerge> merges_since(Db& db, RepoId repo, Instant since);

/// What is empty or 0 selects everything.
struct AuditFilter {
  std::string actor;
  std::string action;
  int pull = 0;
  std::string words;  // part of the detail, in any letter case
  std::int64_t before = 0;
  bool bypasses = false;
};
[[nodiscard]] std::vector<AuditEntry> filtered_audit(Db& db, RepoId repo, const AuditFilter& filter, int most);
/// In alphabetical order.
[[nodiscard]] Strings audited_actions(Db& db, RepoId repo);

}  // namespace mergebot::store
