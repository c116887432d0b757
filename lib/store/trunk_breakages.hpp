#pragma once

#include <functional>

#include "core/trunk/breakage.hpp"
#include "store/db.hpp"

/// What the default branch's history shows, job by job.
namespace mergebot::store {

/// The breakages in each job's most recent red stretch, by the job's name and then the oldest first.
[[nodiscard]] std::vector<Breakage> breakages(Db& db, RepoId repo);

/// Whether a result on this commit can change the job's most recent breakage.
[[nodiscard]] bool bears_on_breakage(Db& db, RepoId repo, const std::string& job, std::int64_t position);

/// The jobs that failed at `since` or later with a specific failure in their logs.
[[nodiscard]] Strings jobs_with_signatures(Db& db, RepoId repo, Instant since);

struct TrunkJob {
  std::int64_t id = 0;
  std::string name;
};

/// By name.
[[nodiscard]] std::vector<TrunkJob> trunk_jobs(Db& db, RepoId repo);

/// As little of a result as a table needs.
struct BriefResult {
  std::int64_t position = 0;
  std::int64_t job = 0;
  bool latest = false;
  Outcome outcome = Outcome::pending;
  std::string url;
  std::string line;
};

void each_brief_result(Db& db, RepoId repo, std::int64_t from_position, const std::function<void(BriefResult)>& visit);

}  // namespace mergebot::store
