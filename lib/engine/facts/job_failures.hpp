#pragma once

#include <optional>

#include "core/checks/checks.hpp"
#include "core/diagnosis/job_failures.hpp"
#include "engine/repo/repo.hpp"

/// What went wrong in one failed check of the commit `head`: from its log, its annotations and output, a report that
/// its CI sent, or a commit status's description. Each is fetched once, and stored.
namespace mergebot::engine {

/// How long to leave a log that is not there yet.
constexpr Duration log_retry_delay = std::chrono::seconds(5);

/// Nothing while the log may yet appear, which is for half a minute. After that it is `log_missing`.
[[nodiscard]] std::optional<JobFailures> try_failures_of(const Repo& repo, forge::CiLogs& logs, const Sha& head,
                                                         const Check& check);

/// What is known without asking the forge.
[[nodiscard]] std::optional<JobFailures> known_failures(store::Db& db, store::RepoId repo, const Settings& settings,
                                                        const Sha& head, const Check& check);

}  // namespace mergebot::engine
