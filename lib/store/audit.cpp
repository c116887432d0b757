#include "store/audit.hpp"

namespace mergebot::store {
namespace {

constexpr std::size_t longest_detail = 65536;

AuditEntry read_audit_entry(Row& row) {
  return {row.integer(), row.time(), row.text(), row.text(), row.number(), row.text()};
}

}  // namespace

void add_audit(Db& db, RepoId repo, const AuditEntry& entry) {
  db.run("INSERT INTO audit (repo, time, actor, action, pull, detail) VALUES (?, ?, ?, ?, ?, ?)",
         {repo, entry.time, entry.actor.empty() ? "mergebot" : entry.actor, entry.action, entry.pull,
          shorten(valid_utf8(entry.detail), longest_detail)});
}

std::vector<AuditEntry> audit_entries(Db& db, RepoId repo, const AuditQuery& query) {
  if (query.pull) {
    return db.all(
        "SELECT id, time, actor, action, pull, detail FROM audit WHERE repo = ? AND pull = ? AND id < ? "
        "ORDER BY id DESC LIMIT ?",
        {repo, *query.pull, query.before, query.limit}, read_audit_entry);
  }
  return db.all(
      "SELECT id, time, actor, action, pull, detail FROM audit WHERE repo = ? AND id < ? "
      "ORDER BY id DESC LIMIT ?",
      {repo, query.before, query.limit}, read_audit_entry);
}

}  // namespace mergebot::store
