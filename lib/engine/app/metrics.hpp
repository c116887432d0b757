#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "forge/forge.hpp"
#include "store/tasks.hpp"

namespace mergebot::engine {

struct Troubles {
  std::int64_t repository = 0;  // the forge's id
  std::size_t red_jobs = 0;
  std::size_t held_pulls = 0;
};

/// What is true at the moment of a scrape.
struct Snapshot {
  store::Backlog backlog;
  int active_merges = 0;
  std::vector<forge::Allowance> allowances;
  std::vector<Troubles> troubles;
};

/// But for the allowances.
[[nodiscard]] Snapshot snapshot_of(store::Db& db, Instant now);

/// Prometheus metrics. Anybody can read them, so they name repositories by id only. Thread-safe.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  void webhook_answered(int status);
  void group_stored(Duration took);
  /// `result` is "done", "retried" or "failed".
  void task_ran(std::string_view kind, std::string_view result, Duration waited, Duration took);
  void merge_ended(std::string_view outcome, Duration since_command);

  [[nodiscard]] std::string text(const Snapshot& snapshot);

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace mergebot::engine
