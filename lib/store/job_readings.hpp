#pragma once

#include "core/checks/checks.hpp"
#include "core/diagnosis/job_failures.hpp"
#include "store/db.hpp"

/// What the logs and outputs of failed check runs said, so that each is fetched once.
namespace mergebot::store {

/// Nothing if it has not been read. Commit statuses are not stored.
[[nodiscard]] std::optional<JobFailures> job_reading(Db& db, RepoId repo, const Sha& head, const Check& check);
void save_job_reading(Db& db, RepoId repo, const Sha& head, const Check& check, const JobFailures& failures,
                      Instant now);

/// A log that was asked for in vain, and may yet appear.
struct LateLog {
  Instant asked_at;  // for the first time
  Instant tried_at;  // and for the last
  std::string line;  // from the annotations
};

[[nodiscard]] std::optional<LateLog> late_log(Db& db, RepoId repo, const Sha& head, const Check& check);
void save_late_log(Db& db, RepoId repo, const Sha& head, const Check& check, const LateLog& log);

[[nodiscard]] std::string status_description(Db& db, RepoId repo, const Sha& head, std::int64_t status);
void forget_job_readings_before(Db& db, RepoId repo, Instant time);

}  // namespace mergebot::store
