#include "engine/intake.hpp"

#include <spdlog/spdlog.h>

#include <span>
#include <utility>

#include "base/errors.hpp"
#include "engine/record.hpp"
#include "store/deliveries.hpp"

namespace mergebot::engine {
namespace {

/// A job of Actions never starts over under its id, so hearing of it twice changes nothing. These are most deliveries,
/// and their ids would double what is written to disk.
bool may_be_repeated(const forge::Event& event) {
  const auto* check = std::get_if<CheckRun>(&event.what);
  return check != nullptr && check->app == slug_of_actions;
}

void store_all(Services& services, std::span<const Delivery> group) {
  services.store.write([&](store::Db& db) {
    EventRecorder recorder(services, db);
    for (const auto& delivery : group) {
      if (may_be_repeated(delivery.event) || store::add_delivery(db, delivery.id, services.clock.now())) {
        recorder.record(delivery.event, delivery.id);
      }
    }
  });
}

void store_group(Services& services, std::span<const Delivery> group) {
  const auto began = services.clock.now();
  bool stored = false;
  try {
    store_all(services, group);
    stored = true;
  } catch (const TransientError& error) {
    spdlog::error("deliveries not stored: count={} error={:?}", group.size(), one_line(error.what()));
  } catch (const std::exception& error) {
    if (group.size() > 1) {
      // An event that cannot be stored must not take the rest of its group with it.
      store_group(services, group.first(group.size() / 2));
      store_group(services, group.subspan(group.size() / 2));
      return;
    }
    spdlog::error("event refused: repo={} delivery={} error={:?}", one_line(group.front().event.repository.name),
                  one_line(group.front().id), one_line(error.what()));
  }
  services.metrics.group_stored(services.clock.now() - began);
  for (const auto& delivery : group) delivery.done(stored);
}

}  // namespace

Intake::Intake(Services& services) : services_(services), thread_([this] { work(); }) {}

Intake::~Intake() { stop(); }

void Intake::add(Delivery delivery) {
  if (!services_.may_serve(delivery.event.repository)) return delivery.done(true);
  std::unique_lock lock(mutex_);
  if (stopping_) {
    lock.unlock();
    return delivery.done(false);
  }
  waiting_.push_back(std::move(delivery));
  arrived_.notify_one();
}

void Intake::store_now(const Delivery& delivery) {
  if (!services_.may_serve(delivery.event.repository)) return delivery.done(true);
  store_group(services_, {&delivery, 1});
}

void Intake::work() {
  for (;;) {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [&] { return stopping_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    const auto group = std::exchange(waiting_, {});
    lock.unlock();
    store_group(services_, group);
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
