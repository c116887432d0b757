#include "engine/app/metrics.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <set>

#include "engine/features/trunk/assessment.hpp"
#include "policy/in_force.hpp"
#include "store/merges.hpp"
#include "store/queues.hpp"
#include "store/trunk_breakages.hpp"

namespace mergebot::engine {
namespace {

using Buckets = prometheus::Histogram::BucketBoundaries;
using CounterFamily = prometheus::Family<prometheus::Counter>;
using HistogramFamily = prometheus::Family<prometheus::Histogram>;

Buckets quick_buckets() { return {0.001, 0.005, 0.025, 0.1, 0.5, 2, 10, 60}; }
Buckets merge_buckets() { return {1, 5, 30, 300, 1800, 3600, 7200, 14400, 28800}; }

double in_seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

std::string snapshot_text(const Snapshot& snapshot) {
  prometheus::Registry registry;
  const auto gauge = [&](const std::string& name, const std::string& help) {
    return &prometheus::BuildGauge().Name("mergebot_" + name).Help(help).Register(registry);
  };
  gauge("tasks_due", "Tasks that are running or waiting for their turn")->Add({}).Set(snapshot.backlog.due);
  gauge("oldest_due_task_seconds", "How long the oldest of those has been due")
      ->Add({})
      .Set(in_seconds(snapshot.backlog.oldest));
  gauge("merges_active", "Merges that are waiting, queued or landing")->Add({}).Set(snapshot.active_merges);
  auto* failing = gauge("tasks_failing", "Tasks whose last try failed");
  for (const auto& [repository, count] : snapshot.backlog.failing) {
    failing->Add({{"repository_id", std::to_string(repository)}}).Set(count);
  }
  auto* red = gauge("trunk_red_jobs", "Jobs that are broken on the default branch");
  auto* held = gauge("queue_held_pulls", "Merges that a queue holds back");
  for (const auto& troubles : snapshot.troubles) {
    const prometheus::Labels labels{{"repository_id", std::to_string(troubles.repository)}};
    red->Add(labels).Set(static_cast<double>(troubles.red_jobs));
    held->Add(labels).Set(static_cast<double>(troubles.held_pulls));
  }
  auto* remaining = gauge("github_allowance_remaining", "Requests left in this hour");
  auto* limit = gauge("github_allowance_limit", "Requests allowed in an hour");
  for (const auto& allowance : snapshot.allowances) {
    const prometheus::Labels labels{{"installation", std::to_string(allowance.installation)}};
    remaining->Add(labels).Set(static_cast<double>(allowance.remaining));
    limit->Add(labels).Set(static_cast<double>(allowance.limit));
  }
  return prometheus::TextSerializer().Serialize(registry.Collect());
}

std::size_t count_red_jobs(store::Db& db, store::RepoId repo, Instant now) {
  auto all = store::breakages(db, repo);
  std::erase_if(all, [](const Breakage& breakage) { return breakage.fixed_by.has_value(); });
  if (all.empty()) return 0;
  std::set<std::string> jobs;
  for (const auto& breakage : counting_breakages(db, repo, std::move(all), policy::settings_of(db, repo), now))
    jobs.insert(breakage.job());
  return jobs.size();
}

}  // namespace

Snapshot snapshot_of(store::Db& db, Instant now) {
  Snapshot snapshot{store::backlog(db, now), store::count_active_merges(db)};
  for (const auto& repo : store::repos(db)) {
    Troubles troubles{repo.remote.id, count_red_jobs(db, repo.id, now)};
    for (const auto& branch : store::busy_queues(db, repo.id))
      troubles.held_pulls += store::lineup_of(db, repo.id, branch).held.size();
    if (troubles.red_jobs + troubles.held_pulls > 0) snapshot.troubles.push_back(troubles);
  }
  return snapshot;
}

struct Metrics::Families {
  CounterFamily& counter(const std::string& name, const std::string& help) {
    return prometheus::BuildCounter().Name("mergebot_" + name).Help(help).Register(registry);
  }
  HistogramFamily& histogram(const std::string& name, const std::string& help) {
    return prometheus::BuildHistogram().Name("mergebot_" + name).Help(help).Register(registry);
  }

  prometheus::Registry registry;
  CounterFamily& webhooks = counter("webhooks_total", "Deliveries, by the status of our answer");
  CounterFamily& tasks = counter("tasks_total", "Runs of tasks");
  CounterFamily& merges = counter("merges_total", "Merges that have ended, refused ones included");
  HistogramFamily& commits = histogram("intake_commit_seconds", "Time to store one group of deliveries");
  HistogramFamily& task_waits = histogram("task_wait_seconds", "Time from when a task is due to its start");
  HistogramFamily& task_times = histogram("task_run_seconds", "Time that one run of a task takes");
  HistogramFamily& merge_times = histogram("merge_seconds", "Time from a merge command to the end of its merge");
};

Metrics::Metrics() : families_(std::make_unique<Families>()) {}
Metrics::~Metrics() = default;

void Metrics::webhook_answered(int status) {
  families_->webhooks.Add({{"status", std::to_string(status)}}).Increment();
}

void Metrics::group_stored(Duration took) { families_->commits.Add({}, quick_buckets()).Observe(in_seconds(took)); }

void Metrics::task_ran(std::string_view kind, std::string_view result, Duration waited, Duration took) {
  families_->tasks.Add({{"kind", std::string(kind)}, {"result", std::string(result)}}).Increment();
  families_->task_waits.Add({}, quick_buckets()).Observe(in_seconds(waited));
  families_->task_times.Add({{"kind", std::string(kind)}}, quick_buckets()).Observe(in_seconds(took));
}

void Metrics::merge_ended(std::string_view outcome, Duration since_command) {
  const prometheus::Labels labels{{"outcome", std::string(outcome)}};
  families_->merges.Add(labels).Increment();
  families_->merge_times.Add(labels, merge_buckets()).Observe(in_seconds(since_command));
}

std::string Metrics::text(const Snapshot& snapshot) {
  return prometheus::TextSerializer().Serialize(families_->registry.Collect()) + snapshot_text(snapshot);
}

}  // namespace mergebot::engine
