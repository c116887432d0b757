#pragma once

#include <mutex>
#include <set>
#include <utility>

#include "engine/app/engine.hpp"
#include "server/allowance.hpp"
#include "server/web/site.hpp"

namespace mergebot::server::web {

/// Reads a PR afresh behind its page's back, so that no request waits for GitHub, and so rarely that no number of
/// visitors can use up the rate limit. Thread-safe.
class Refresher {
 public:
  Refresher(engine::Engine& engine, const Clock& clock, WorkerPool& pool);

  /// True if a read is under way.
  bool ask(const Visit& visit, store::RepoId repo, int pull);
  [[nodiscard]] bool is_reading(store::RepoId repo, int pull);

 private:
  engine::Engine& engine_;
  WorkerPool& pool_;
  Allowance for_each_pull_;
  Allowance for_each_visitor_;
  Allowance for_all_anonymous_;
  Allowance for_all_signed_in_;
  std::mutex mutex_;
  std::set<std::pair<store::RepoId, int>> reading_;
};

}  // namespace mergebot::server::web
