#include "store/audit.hpp"

#include <string>

namespace mergebot::store {
namespace {

constexpr std::size_t longest_detail = 65536;

/// `whose` is a condition on ?1. Filters that are off are left out of the text, so that each query gets its index.
std::vector<AuditEntry> entries_where(Db& db, std::string_view whose, const Param& subject, const AuditQuery& query) {
  std::string sql =
      "SELECT audit.id, time, actor, action, pull, detail, bypass, coalesce(name, '') "
      "FROM audit JOIN repos ON repos.id = repo WHERE ";
  sql += whose;
  sql += query.pull ? " AND pull = ?2" : "";
  sql += query.bypasses ? " AND bypass" : "";
  sql += " AND audit.id < ?3 AND time >= ?4 ORDER BY audit.id DESC LIMIT ?5";
  return db.all<AuditEntry>(sql, {subject, query.pull.value_or(0), query.before, query.since, query.limit});
}

}  // namespace

void add_audit(Db& db, RepoId repo, const AuditEntry& entry) {
  db.run("INSERT INTO audit (repo, time, actor, action, pull, detail, bypass) VALUES (?, ?, ?, ?, ?, ?, ?)",
         {repo, entry.time, entry.actor.empty() ? "mergebot" : entry.actor, entry.action, entry.pull,
          shorten(valid_utf8(entry.detail), longest_detail), entry.bypass});
}

std::vector<AuditEntry> audit_entries(Db& db, RepoId repo, const AuditQuery& query) {
  return entries_where(db, "repo = ?1", repo, query);
}

std::vector<AuditEntry> audit_entries_under(Db& db, std::string_view owner, const AuditQuery& query) {
  return entries_where(db, "(?1 = '' OR instr(lower(name) || '/', lower(?1) || '/') = 1)", owner, query);
}

std::optional<AuditedTip> audited_tip(Db& db, RepoId repo, std::string_view branch) {
  return db.first<AuditedTip>("SELECT tip, time FROM audited_tips WHERE repo = ? AND branch = ?", {repo, branch});
}

void set_audited_tip(Db& db, RepoId repo, std::string_view branch, const AuditedTip& tip) {
  db.run("REPLACE INTO audited_tips (repo, branch, tip, time) VALUES (?, ?, ?, ?)",
         {repo, branch, tip.commit, tip.time});
}

bool was_written_by_the_bot(Db& db, RepoId repo, std::string_view commit) {
  // A revert also records the landing of a PR that was merged by hand, which nobody asked the bot for.
  return db.any(
      "SELECT 1 FROM landings WHERE repo = ?1 AND landed_commit = ?2 AND asked_on != 0 UNION ALL "
      "SELECT 1 FROM reverts WHERE repo = ?1 AND revert_commit = ?2 AND proposal = 0",
      {repo, commit});
}

Strings audited_branches(Db& db, RepoId repo) {
  return db.all<std::string>("SELECT branch FROM audited_tips WHERE repo = ? AND tip != ''", {repo});
}

}  // namespace mergebot::store
