#include "engine/tasks/scheduler.hpp"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/errors.hpp"
#include "forge/refusal.hpp"

namespace mergebot::engine {
namespace {

using namespace std::chrono_literals;

/// A task that has run for longer waits for somebody else, and takes no place from the limits on brisk ones.
constexpr Duration longest_brisk_run = 1s;
constexpr int most_brisk_tasks = 8;
/// A repository with nothing running in lanes of that name may go past the first limit, up to this one.
constexpr int most_brisk_tasks_for_a_first = 32;
/// In one repository's lanes of one name, so that git hanging in them all leaves room for its `cancel`.
constexpr int most_tasks_of_a_family = 6;
/// Another process, such as `mergebot rules set`, adds tasks without waking us.
constexpr Duration longest_rest = 1s;
/// After this many, a task no longer holds up its lane.
constexpr int failures_of_a_stuck_task = 3;

std::string error_text(const std::exception& error) { return shorten(one_line(error.what()), 1000); }

}  // namespace

Scheduler::Scheduler(store::Store& store, Clock& clock, Handler& handler)
    : store_(store), clock_(clock), handler_(handler) {
  store_.on_tasks_changed([this] { wake(); });
}

Scheduler::~Scheduler() {
  stop();
  store_.on_tasks_changed(nullptr);
}

bool Scheduler::has_room_for(const LaneKey& lane, int brisk) const {
  if (busy_since_.contains(lane)) return false;
  const auto family = lane.second.substr(0, lane.second.find(':'));
  const auto relatives = std::distance(busy_since_.lower_bound({lane.first, family + ":"}),
                                       busy_since_.lower_bound({lane.first, family + ";"}));
  return relatives == 0 || (relatives < most_tasks_of_a_family && brisk < most_brisk_tasks);
}

std::optional<store::Task> Scheduler::claim() {
  const std::scoped_lock lock(lanes_mutex_);
  const auto now = clock_.now();
  const auto brisk = static_cast<int>(
      std::ranges::count_if(busy_since_, [&](const auto& busy) { return now - busy.second < longest_brisk_run; }));
  if (brisk >= most_brisk_tasks_for_a_first) return std::nullopt;
  const auto acceptable = [&](std::int64_t id, store::RepoId repo, const std::string& lane) {
    const auto setback = setbacks_.find(id);
    return (setback == setbacks_.end() || setback->second.retry_at <= now) && has_room_for({repo, lane}, brisk);
  };
  auto task = store_.read([&](store::Db& db) { return store::next_task(db, now, acceptable); });
  if (!task) return std::nullopt;
  busy_since_[{task->repo, task->lane}] = now;
  if (const auto setback = setbacks_.extract(task->id)) {
    task->failures = setback.mapped().failures;
    task->failing_since = setback.mapped().failing_since;
  }
  return task;
}

void Scheduler::release(const store::Task& task, const std::optional<Setback>& setback) {
  const std::scoped_lock lock(lanes_mutex_);
  busy_since_.erase({task.repo, task.lane});
  if (setback) setbacks_[task.id] = *setback;
}

std::string_view Scheduler::attempt(store::Task& task, std::optional<Setback>& setback) {
  std::string error;
  std::optional<Instant> told;  // by the other side, as under a rate limit, which passes and so never ends a task
  bool may_pass = false;
  try {
    static_cast<void>(handler_.run(task));
    return "done";
  } catch (const TransientError& fault) {
    error = error_text(fault);
    told = fault.retry_at();
    may_pass = true;
  } catch (const forge::Refused& refusal) {
    error = error_text(refusal);
    may_pass = refusal.may_pass_after(clock_.now() - task.created_at);
  } catch (const std::exception& fault) {
    error = error_text(fault);
  }

  const auto now = clock_.now();
  if (told || task.failures == 0) task.failing_since = told.value_or(now);
  auto retry_at = std::max(told.value_or(now), now + back_off_after(task.failures++));
  try {
    const auto deadline = !may_pass ? now : told ? Instant::max() : handler_.deadline(task);
    if (deadline <= now) {
      spdlog::error("task failed: {} error={:?}", handler_.describe(task), error);
      static_cast<void>(handler_.give_up(task, error));
      return "failed";
    }
    retry_at = std::min(retry_at, deadline);
  } catch (const std::exception& fault) {
    error = fmt::format("{}; then: {}", error, error_text(fault));
  }

  setback = {task.failures, task.failing_since, retry_at};
  task.stuck = told || task.failures >= failures_of_a_stuck_task;
  store_.write([&](store::Db& db) { store::fail_task(db, task, retry_at, error); });
  setback.reset();
  spdlog::warn("task will be tried again: {} at={} error={:?}", handler_.describe(task), format_time(retry_at), error);
  return "retried";
}

bool Scheduler::run_next() {
  auto task = claim();
  if (!task) return false;
  std::optional<Setback> setback;
  const auto let_go = [&](const store::Task* claimed) { release(*claimed, setback); };
  const std::unique_ptr<const store::Task, decltype(let_go)> lane(&*task, let_go);
  keep_a_worker_free();
  const auto began = clock_.now();
  handler_.ran(*task, attempt(*task, setback), began);
  return true;
}

void Scheduler::work() {
  for (std::unique_lock lock(workers_mutex_); running_;) {
    const auto seen = wakings_;
    lock.unlock();
    std::optional<Duration> rest;
    bool failed = false;
    try {
      if (const auto now = clock_.now(); !run_next()) {
        const auto due = store_.read([&](store::Db& db) { return store::next_due_after(db, now); });
        rest = due ? std::min(*due - now, longest_rest) : longest_rest;
      }
    } catch (const std::exception& error) {
      spdlog::error("tasks cannot run: error={:?}", error_text(error));
      rest = longest_rest;
      failed = true;
    }
    lock.lock();
    if (!rest) continue;
    if (resting_ >= most_brisk_tasks) return;
    ++resting_;
    woken_.wait_for(lock, *rest, [&] { return !running_ || (!failed && wakings_ != seen); });
    --resting_;
  }
}

void Scheduler::wake() {
  const std::scoped_lock lock(workers_mutex_);
  ++wakings_;
  woken_.notify_one();
}

void Scheduler::keep_a_worker_free() {
  const std::scoped_lock lock(workers_mutex_);
  ++wakings_;
  if (!running_ || resting_ > 0) return woken_.notify_one();
  workers_.remove_if([](const auto& worker) { return worker.wait_for(0s) == std::future_status::ready; });
  workers_.push_back(std::async(std::launch::async, [this] { work(); }));
}

void Scheduler::start() {
  if (const std::scoped_lock lock(workers_mutex_); std::exchange(running_, true)) return;
  keep_a_worker_free();
}

void Scheduler::stop() {
  std::unique_lock lock(workers_mutex_);
  running_ = false;
  const auto leaving = std::exchange(workers_, {});
  lock.unlock();
  woken_.notify_all();
}

}  // namespace mergebot::engine
