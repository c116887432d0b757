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
};

struct AuditQuery {
  int limit = 100;
  std::int64_t before = std::numeric_limits<std::int64_t>::max();  // an entry's id, for the next page
  std::optional<int> pull;
};

/// An empty actor is the bot. The detail is cut at 64 KB.
void add_audit(Db& db, RepoId repo, const AuditEntry& entry);
/// Newest first.
[[nodiscard]] std::vector<AuditEntry> audit_entries(Db& db, RepoId repo, const AuditQuery& query);

}  // namespace mergebot::store
