#include "engine/runner.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "base/errors.hpp"
#include "engine/context.hpp"
#include "engine/features.hpp"
#include "store/audit.hpp"

namespace mergebot::engine {
namespace {

using namespace std::chrono_literals;

constexpr int worker_count = 8;
/// So that one slow repository leaves workers for the others.
constexpr int most_workers_per_repo = 6;
/// Another process, such as `mergebot rules set`, adds tasks without waking us.
constexpr Duration longest_rest = 1s;
constexpr Duration first_back_off = 250ms;
constexpr Duration longest_back_off = 1min;
constexpr Duration hold_while_observing = 1min;

std::string error_text(const std::exception& error) { return shorten(one_line(error.what()), 1000); }

Duration back_off_after(int failures) {
  return std::min(longest_back_off, first_back_off * (1 << std::min(failures, 10)));
}

void end_in_error(Context& context, const TaskKind& kind, const std::string& error) {
  spdlog::error("task failed: {} error={:?}", context.log_fields(), error);
  if (context.finished()) return;
  if (kind.give_up != nullptr) return kind.give_up(context, error);
  context.finish([&](const Transaction& tx) {
    store::add_audit(tx.db, tx.repo,
                     {.time = tx.now,
                      .action = "task_failed",
                      .pull = context.task.number,
                      .detail = fmt::format("{}: {}", kind.name, error)});
  });
}

/// False if it ended in an error.
bool attempt_task(Services& services, const store::Task& task) {
  const auto* kind = task_kind_named(task.kind);
  if (kind == nullptr) throw std::runtime_error("this release has no such task");
  Context context(services, task, kind->urgency);
  if (kind->writes && context.observing()) {
    context.write([&](const Transaction& tx) { store::postpone_task(tx.db, task, tx.now + hold_while_observing); });
    return true;
  }
  spdlog::debug("task runs: {}", context.log_fields());
  bool succeeded = true;
  try {
    if (services.may_serve(context.repo.remote)) kind->run(context);
  } catch (const TransientError&) {
    if (!context.finished()) throw;
  } catch (const std::exception& error) {
    succeeded = false;
    end_in_error(context, *kind, error_text(error));
  }
  if (!context.finished()) context.finish([](const Transaction&) {});
  return succeeded;
}

void retry_later(Services& services, const store::Task& task, const std::exception& error) {
  const auto* transient = dynamic_cast<const TransientError*>(&error);
  const auto asked = transient != nullptr ? transient->retry_at() : std::nullopt;
  const auto retry_at = std::max(asked.value_or(Instant{}), services.clock.now() + back_off_after(task.failures));
  const auto name = services.store.write([&](store::Db& db) {
    store::fail_task(db, task, retry_at, error_text(error));
    return store::repo(db, task.repo).remote.name;
  });
  spdlog::warn("task will be tried again: {} at={} error={:?}", log_fields(task, name), format_time(retry_at),
               error_text(error));
}

void run_task(Services& services, const store::Task& task) {
  const auto began = services.clock.now();
  std::string_view result = "retried";
  try {
    result = attempt_task(services, task) ? "done" : "failed";
  } catch (const std::exception& error) {
    retry_later(services, task, error);
  }
  services.metrics.task_ran(task.kind, result, began - task.due_at, services.clock.now() - began);
}

}  // namespace

Runner::Runner(Services& services) : services_(services) {
  services_.store.on_commit([this] { wake(); });
}

Runner::~Runner() {
  stop();
  services_.store.on_commit(nullptr);
}

std::optional<store::Task> Runner::claim() {
  const std::scoped_lock lock(lanes_mutex_);
  const auto acceptable = [&](store::RepoId repo, const std::string& lane) {
    return !busy_lanes_.contains({repo, lane}) &&
           std::ranges::count(busy_lanes_, repo, &Lane::first) < most_workers_per_repo;
  };
  auto task =
      services_.store.read([&](store::Db& db) { return store::next_task(db, services_.clock.now(), acceptable); });
  if (task) busy_lanes_.emplace(task->repo, task->lane);
  return task;
}

void Runner::release(const store::Task& task) {
  const std::scoped_lock lock(lanes_mutex_);
  busy_lanes_.erase({task.repo, task.lane});
}

bool Runner::run_next() {
  const auto task = claim();
  if (!task) return false;
  wake();  // there may be more, for another worker
  try {
    run_task(services_, *task);
  } catch (...) {
    release(*task);
    throw;
  }
  release(*task);
  return true;
}

void Runner::work() {
  for (;;) {
    std::unique_lock lock(wake_mutex_);
    if (stopping_) return;
    const auto seen = wakings_;
    lock.unlock();
    try {
      const auto now = services_.clock.now();
      if (run_next()) continue;
      const auto due = services_.store.read([&](store::Db& db) { return store::next_due_after(db, now); });
      rest(seen, due ? std::min(*due - now, longest_rest) : longest_rest);
    } catch (const std::exception& error) {
      spdlog::error("tasks cannot run: error={:?}", error_text(error));
      lock.lock();
      woken_.wait_for(lock, longest_rest, [&] { return stopping_; });
    }
  }
}

void Runner::wake() {
  const std::scoped_lock lock(wake_mutex_);
  ++wakings_;
  woken_.notify_one();
}

void Runner::rest(std::uint64_t seen, Duration longest) {
  std::unique_lock lock(wake_mutex_);
  woken_.wait_for(lock, longest, [&] { return stopping_ || wakings_ != seen; });
}

void Runner::start() {
  while (workers_.size() < worker_count) workers_.emplace_back([this] { work(); });
}

void Runner::stop() {
  {
    const std::scoped_lock lock(wake_mutex_);
    stopping_ = true;
  }
  woken_.notify_all();
  workers_.clear();
}

}  // namespace mergebot::engine
