#include "server/web/refresher.hpp"

#include <spdlog/spdlog.h>

namespace mergebot::server::web {

Refresher::Refresher(engine::Engine& engine, const Clock& clock, WorkerPool& pool)
    : engine_(engine),
      pool_(pool),
      for_each_pull_(clock, 5, std::chrono::minutes(1)),
      for_each_visitor_(clock, 10, std::chrono::minutes(6)),
      for_all_anonymous_(clock, 30, std::chrono::minutes(2)),
      for_all_signed_in_(clock, 30, std::chrono::seconds(30)) {}

bool Refresher::is_reading(store::RepoId repo, int pull) {
  const std::scoped_lock lock(mutex_);
  return reading_.contains({repo, pull});
}

bool Refresher::ask(const Visit& visit, store::RepoId repo, int pull) {
  const std::scoped_lock lock(mutex_);
  if (reading_.contains({repo, pull})) return true;
  const std::string key = fmt::format("{} {}", repo, pull);
  const bool signed_in = visit.viewer.signed_in();
  const std::string& visitor = visit.call.request.peer;
  if (!signed_in && !for_each_visitor_.has_some(visitor)) return false;
  Allowance& shared = signed_in ? for_all_signed_in_ : for_all_anonymous_;
  if (!for_each_pull_.has_some(key) || !shared.take() || !for_each_pull_.take(key)) return false;
  if (!signed_in) static_cast<void>(for_each_visitor_.take(visitor));
  reading_.emplace(repo, pull);
  post(pool_, [this, repo, pull] {
    try {
      engine_.refresh_pull(repo, pull);
    } catch (const std::exception& error) {
      spdlog::info("A PR could not be read for its page: pull={} error={}", pull, one_line(error.what()));
    }
    const std::scoped_lock done(mutex_);
    reading_.erase({repo, pull});
  });
  return true;
}

}  // namespace mergebot::server::web
