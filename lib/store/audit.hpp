#pragma once

#include <limits>

#include "store/db.hpp"

namespace mergebot::store {

struct AuditEntry {
  std::int64_t id = 0;
  Instant time;
  std::string actor;  // "mergebot" for what nobody asked for
  std::string action;
  int pull = 0;  // 0 if it concerns none
  std::string detail;
  bool bypass = false;     // it went round the gate, or a part of it
  std::string repository;  // when read: "owner/name", or an owner
};

struct AuditQuery {
  int limit = 100;
  std::int64_t before = std::numeric_limits<std::int64_t>::max();  // an entry's id, for the next page
  std::optional<int> pull;
  Instant since;
  bool bypasses = false;  // only those
};

/// An empty actor is the bot. The detail is cut at 64 KB.
void add_audit(Db& db, RepoId repo, const AuditEntry& entry);
/// Newest first.
[[nodiscard]] std::vector<AuditEntry> audit_entries(Db& db, RepoId repo, const AuditQuery& query);
/// Of an owner and its repositories, or of all if `owner` is empty.
[[nodiscard]] std::vector<AuditEntry> audit_entries_under(Db& db, std::string_view owner, const AuditQuery& query);

/// The log accounts for everything that reached a branch up to this commit.
struct AuditedTip {
  std::string commit;  // empty if the branch is gone
  Instant time;
};
[[nodiscard]] std::optional<AuditedTip> audited_tip(Db& db, RepoId repo, std::string_view branch);
void set_audited_tip(Db& db, RepoId repo, std::string_view branch, const AuditedTip& tip);
/// As a landing or a revert, even one that is still in doubt.
[[nodiscard]] bool was_written_by_the_bot(Db& db, RepoId repo, std::string_view commit);
[[nodiscard]] Strings audited_branches(Db& db, RepoId repo);

}  // namespace mergebot::store
