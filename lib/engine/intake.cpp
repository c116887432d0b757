#include "engine/intake.hpp"

#include <spdlog/spdlog.h>

#include <utility>

#include "base/errors.hpp"
#include "engine/record.hpp"
#include "store/deliveries.hpp"

namespace mergebot::engine {
namespace {

/// False for an event that cannot be stored, which must not take the rest of its group with it.
bool store_delivery(Services& services, store::Db& db, const Delivery& delivery) {
  bool stored = true;
  db.run("SAVEPOINT delivery");
  try {
    if (store::add_delivery(db, delivery.id, services.clock.now()))
      record_event(services, db, delivery.event, delivery.id);
  } catch (const TransientError&) {
    throw;
  } catch (const std::exception& error) {
    spdlog::error("event refused: repo={} delivery={} error={:?}", one_line(delivery.event.repository.name),
                  one_line(delivery.id), one_line(error.what()));
    db.run("ROLLBACK TO delivery");
    stored = false;
  }
  db.run("RELEASE delivery");
  return stored;
}

void store_group(Services& services, const std::vector<Delivery>& group) {
  const auto began = services.clock.now();
  std::vector<bool> stored;
  try {
    services.store.write([&](store::Db& db) {
      for (const auto& delivery : group) stored.push_back(store_delivery(services, db, delivery));
    });
  } catch (const std::exception& error) {
    spdlog::error("deliveries not stored: count={} error={:?}", group.size(), one_line(error.what()));
    stored.assign(group.size(), false);
  }
  services.metrics.group_stored(services.clock.now() - began);
  for (std::size_t i = 0; i < group.size(); ++i) group[i].done(stored[i]);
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
  store_group(services_, {delivery});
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
