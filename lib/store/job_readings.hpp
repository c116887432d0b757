#pragma once

#include "core/diagnosis/job_failures.hpp"
#include "core/gate/checks.hpp"
#include "store/db.hpp"

/// What the logs and outputs of failed check runs said, so that each is fetched once.
namespace mergebot::store {

/// Nothing if it has not been read. Commit statuses are not stored.
[[nodiscard]] std::optional<JobFailures> job_reading(Db& db, RepoId repo, const Sha& head, const Check& check);
void save_job_reading(Db& db, RepoId repo, const Sha& head, const Check& check, const JobFailures& failures,
                      Instant now);
/// Notes that the log was not there, and returns when it was first asked for.
Instant note_absent_log(Db& db, RepoId repo, const Sha& head, const Check& check, Instant now);
[[nodiscard]] int count_job_readings(Db& db, RepoId repo, const Sha& head);
[[nodiscard]] std::string status_description(Db& db, RepoId repo, const Sha& head, std::int64_t status);
void forget_job_readings_before(Db& db, RepoId repo, Instant time);

}  // namespace mergebot::store
