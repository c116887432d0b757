#include "engine/app/intake.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/errors.hpp"
#include "engine/features/catch_up/catch_up.hpp"
#include "engine/repo/picture.hpp"
#include "engine/tasks/handler.hpp"
#include "store/ci.hpp"
#include "store/deliveries.hpp"

namespace mergebot::engine {
namespace {

/// After so long without a delivery, a burst is over, and what it brought need wait for no more.
constexpr Duration lull = std::chrono::milliseconds(50);
/// So many deliveries in one commit are a burst.
constexpr std::size_t least_burst = 4;
/// In a burst, commits begin at least this far apart. A quick disk would get many small ones, which cost more.
constexpr Duration commit_spacing = std::chrono::milliseconds(1);
/// However long a burst lasts, the picture is brought up to date this often.
constexpr Duration longest_set_aside = std::chrono::milliseconds(250);

bool is_about_a_job(const forge::Event& event) { return std::holds_alternative<CheckRun>(event.what); }

/// A job of Actions never starts over under its id, so hearing of it twice changes nothing. These are most deliveries,
/// and their ids would double what is written to disk.
bool may_be_repeated(const forge::Event& event) {
  const auto* check = std::get_if<CheckRun>(&event.what);
  return check != nullptr && check->in_workflow();
}

bool may_be_set_aside(const forge::Event& event) {
  return may_be_repeated(event) && is_harmless(std::get<CheckRun>(event.what));
}

store::RepoId record_repository(const Parts& parts, store::Db& db, const Delivery& delivery) {
  auto remote = delivery.event.repository;
  // A late webhook must not open a private repository's pages, so only the catch-up makes one public again.
  if (const auto was = store::repo_with_forge_id(db, remote.id)) remote.is_private |= was->remote.is_private;
  const auto sighting = store::note_repo(db, remote, parts.records.clock.now());
  if (sighting.first) {
    const auto tx = parts.records.about(db, sighting.repo, delivery.id);
    tx.schedule(CatchUp{}, tx.now + parts.options.reconcile_interval);
    tx.schedule(FindOpenPulls{}, tx.now + parts.options.reconcile_interval);
    // The first fetch is the slow one, so it is best done before anybody waits for it.
    if (!remote.default_branch.empty()) tx.schedule(SyncBranch{remote.default_branch});
  }
  return sighting.repo;
}

void record_installation(const Parts& parts, store::Db& db, const std::vector<forge::Repository>& repositories) {
  for (auto remote : repositories) {
    if (const auto was = store::repo_with_forge_id(db, remote.id)) {
      remote.default_branch = was->remote.default_branch;
      remote.is_private |= was->remote.is_private;
    }
    const auto tx = parts.records.about(db, store::note_repo(db, remote, parts.records.clock.now()).repo);
    tx.schedule(CatchUp{});
    tx.schedule(FindOpenPulls{});
  }
}

void store_all(Parts& parts, std::span<const Delivery> group, bool set_aside) {
  parts.records.store.write([&](store::Db& db) {
    if (!set_aside) record_jobs_set_aside(parts.records, db);
    // A burst is mostly about one repository, which need not be looked up each time.
    const forge::Repository* previous = nullptr;
    store::RepoId repo = 0;
    for (const auto& delivery : group) {
      if (may_be_repeated(delivery.event) || store::add_delivery(db, delivery.id, parts.records.clock.now())) {
        if (const auto* change = std::get_if<forge::RepositoryChanged>(&delivery.event.what);
            change && !change->installed_on.empty()) {
          record_installation(parts, db, change->installed_on);
          continue;
        }
        if (previous == nullptr || *previous != delivery.event.repository)
          repo = record_repository(parts, db, delivery);
        previous = &delivery.event.repository;
        set_aside ? store::set_aside(db, repo, std::get<CheckRun>(delivery.event.what))
                  : record_webhook(parts.records.about(db, repo, delivery.id), delivery.event);
      }
    }
  });
}

}  // namespace

void Intake::store_group(std::span<const Delivery> group, bool set_aside) {
  const auto began = parts_.records.clock.now();
  bool stored = false;
  try {
    store_all(parts_, group, set_aside);
    stored = true;
    refusing_ = false;
  } catch (const TransientError& error) {
    refusing_ = true;
    spdlog::error("deliveries not stored: count={} error={:?}", group.size(), one_line(error.what()));
  } catch (const std::exception& error) {
    if (group.size() > 1) {
      // An event that cannot be stored must not take the rest of its group with it.
      store_group(group.first(group.size() / 2));
      store_group(group.subspan(group.size() / 2));
      return;
    }
    spdlog::error("event refused: repo={} delivery={} error={:?}", one_line(group.front().event.repository.name),
                  one_line(group.front().id), one_line(error.what()));
  }
  parts_.metrics.group_stored(parts_.records.clock.now() - began);
  for (const auto& delivery : group) delivery.done(stored);
}

bool Intake::can_store() {
  if (!refusing_) return true;
  // Whoever is told that we are not ready sends no delivery that would show that we are.
  try {
    parts_.records.store.write(store::try_for_room);
    refusing_ = false;
    return true;
  } catch (const TransientError&) {
    return false;
  }
}

Intake::~Intake() { stop(); }

void Intake::add(Delivery delivery) {
  if (!parts_.bot.may_serve(delivery.event.repository)) return delivery.done(true);
  std::unique_lock lock(mutex_);
  if (const bool refused = stopping_; refused || !started_) {
    lock.unlock();
    return refused ? delivery.done(false) : store_group({&delivery, 1});
  }
  waiting_.push_back(std::move(delivery));
  arrived_.notify_one();
}

void Intake::start() {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(started_, true)) thread_ = std::jthread([this] { work(); });
}

void Intake::work() {
  const auto has_work = [&] { return stopping_ || !waiting_.empty(); };
  auto picture_due = std::chrono::steady_clock::now();
  int failed_lulls = 0;
  // The last run may have ended in a burst.
  for (bool heard_of_jobs = true;;) {
    std::unique_lock lock(mutex_);
    if (heard_of_jobs && !arrived_.wait_for(lock, failed_lulls == 0 ? lull : back_off_after(failed_lulls), has_work)) {
      lock.unlock();
      heard_of_jobs = !use_lull();
      failed_lulls = heard_of_jobs ? failed_lulls + 1 : 0;
      continue;
    }
    arrived_.wait(lock, has_work);
    if (waiting_.empty()) return;
    const auto group = std::exchange(waiting_, {});
    lock.unlock();
    failed_lulls = 0;
    const auto began = std::chrono::steady_clock::now();
    const bool burst = group.size() >= least_burst;
    const bool set_aside =
        burst && began < picture_due && std::ranges::all_of(group, may_be_set_aside, &Delivery::event);
    store_group(group, set_aside);
    if (!set_aside) picture_due = std::chrono::steady_clock::now() + longest_set_aside;
    heard_of_jobs |= std::ranges::any_of(group, is_about_a_job, &Delivery::event);
    if (burst) std::this_thread::sleep_until(began + commit_spacing);
  }
}

bool Intake::use_lull() {
  try {
    parts_.records.store.write(
        [&](store::Db& db) {
          record_jobs_set_aside(parts_.records, db);
          release_ci_news(db, parts_.records.clock.now());
        },
        store::Durability::deferred);
    return true;
  } catch (const std::exception& error) {
    spdlog::warn("news of jobs will be passed on later: error={:?}", one_line(error.what()));
    return false;
  }
}

void Intake::stop() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  arrived_.notify_one();
  if (thread_.joinable()) thread_.join();
}

}  // namespace mergebot::engine
