#include "store/sent_reports.hpp"

#include "core/diagnosis/sent_reports.hpp"

namespace mergebot::store {
namespace {

/// The oldest first.
std::vector<ReportedAttempt> attempts_named(Db& db, RepoId repo, const Sha& head, const std::string& name) {
  return db.all<ReportedAttempt>(
      "SELECT id, outcome != 'pending' FROM commit_statuses WHERE repo = ?1 AND head = ?2 AND context = ?3 UNION ALL "
      "SELECT id, outcome != 'pending' FROM check_runs WHERE repo = ?1 AND head = ?2 AND name = ?3 AND suite = 0 "
      "ORDER BY id",
      {repo, head, name});
}

bool takes_reports(const Check& check) { return check.kind == CheckKind::status || check.kind == CheckKind::app; }

}  // namespace

void save_sent_report(Db& db, RepoId repo, const ReportPlace& place, const JobFailures& failures, Instant now) {
  const auto attempts = attempts_named(db, repo, place.head, place.check);
  db.run(
      "REPLACE INTO sent_reports (repo, head, check_name, part, received_at, newest_attempt, line, signatures, "
      "incomplete, tests, errors, only_tests, sent_with) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      {repo, place.head, place.check, place.part, now, attempts.empty() ? 0 : attempts.back().id, failures.line,
       encode(failures.signatures), failures.incomplete, encode(failures.tests), encode(failures.errors),
       failures.only_tests, place.sent_with});
}

int count_other_parts(Db& db, RepoId repo, const ReportPlace& place) {
  return db
      .first<int>("SELECT count(*) FROM sent_reports WHERE repo = ? AND head = ? AND check_name = ? AND part != ?",
                  {repo, place.head, place.check, place.part})
      .value();
}

std::optional<JobFailures> reported_failures(Db& db, RepoId repo, const Sha& head, const Check& check) {
  if (!takes_reports(check)) return std::nullopt;
  const auto reports = db.all(
      "SELECT line, signatures, incomplete, tests, errors, only_tests, newest_attempt, "
      "substr(part, instr(part, ' ') + 1), sent_with FROM sent_reports WHERE repo = ? AND head = ? AND check_name = ? "
      "ORDER BY part",
      {repo, head, check.name}, [](Row& row) {
        return SentReport{{.line = row.text(),
                           .signatures = row.strings(),
                           .incomplete = row.flag(),
                           .tests = row.strings(),
                           .errors = row.strings(),
                           .only_tests = row.flag()},
                          row.integer(),
                          row.text(),
                          row.text()};
      });
  if (reports.empty()) return std::nullopt;
  return failures_reported(reports, attempts_named(db, repo, head, check.name), check.id);
}

bool gets_reports(Db& db, RepoId repo, const Check& check) {
  return takes_reports(check) &&
         db.any("SELECT 1 FROM sent_reports WHERE repo = ? AND check_name = ?", {repo, check.name});
}

void forget_sent_reports_before(Db& db, RepoId repo, Instant time) {
  db.run("DELETE FROM sent_reports WHERE repo = ? AND received_at < ?", {repo, time});
}

}  // namespace mergebot::store
