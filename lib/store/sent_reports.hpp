#pragma once

#include "core/checks/checks.hpp"
#include "core/diagnosis/job_failures.hpp"
#include "store/db.hpp"

/// What the logs and JUnit files said that a CI sent for its checks.
namespace mergebot::store {

struct ReportPlace {
  Sha head;
  std::string check;
  std::string part;       // its format, a space and its name; a later report of the same replaces it
  std::string sent_with;  // see SentReport
};

void save_sent_report(Db& db, RepoId repo, const ReportPlace& place, const JobFailures& failures, Instant now);
/// How many reports the check has besides that part.
[[nodiscard]] int count_other_parts(Db& db, RepoId repo, const ReportPlace& place);

/// Nothing if none was sent for this attempt. A job of the forge's own CI is judged by its own log alone.
[[nodiscard]] std::optional<JobFailures> reported_failures(Db& db, RepoId repo, const Sha& head, const Check& check);
/// Whether a check of this name has had a report on any commit.
[[nodiscard]] bool gets_reports(Db& db, RepoId repo, const Check& check);

void forget_sent_reports_before(Db& db, RepoId repo, Instant time);

}  // namespace mergebot::store
