#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "bench/service/flood.hpp"
#include "bench/service/rig.hpp"

namespace mergebot::bench {

/// Makes 10 KB `check_run` payloads about jobs of the runs that merges wait for. The sandbox does not hear of them.
class CheckEvents {
 public:
  explicit CheckEvents(sandbox::GitHub& github) : github_(github) {}

  /// For each merge, `jobs` new jobs that start and then pass. Neighbouring events are about different PRs, which is
  /// the harder case for batching.
  [[nodiscard]] std::vector<Payload> next(const std::vector<Waiting>& merges, int jobs);
  /// Selects how many of those jobs the bot's database has as passed.
  [[nodiscard]] static std::string passed_jobs_sql();

 private:
  [[nodiscard]] std::shared_ptr<const std::string> envelope_of(sandbox::Repo& repo);

  sandbox::GitHub& github_;
  std::map<sandbox::Repo*, std::shared_ptr<const std::string>> envelopes_;
  std::int64_t jobs_made_ = 0;
};

}  // namespace mergebot::bench
