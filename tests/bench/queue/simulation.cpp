#include "simulation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

namespace mergebot::bench {
namespace {

using queue::Result;

constexpr unsigned seed_count = 10;
constexpr double units_simulated = 2000;
constexpr double units_between_hotfixes = 10;
constexpr double never = std::numeric_limits<double>::infinity();

struct Totals {
  int landed = 0;
  std::vector<double> hotfix_waits;
};

class Simulation {
 public:
  Simulation(const Workload& workload, const QueueSettings& settings, std::uint64_t seed, Totals& totals)
      : workload_(workload), settings_(settings), pulls_random_(seed), ci_random_(~seed), totals_(totals) {
    line_.lanes = workload.lanes;
  }

  void run() {
    double next_hotfix = workload_.hotfixes ? units_between_hotfixes : never;
    while (now_ < units_simulated) {
      if (now_ >= next_hotfix) {
        join(Priority::high);
        next_hotfix += units_between_hotfixes * (0.5 + uniform(pulls_random_));
      }
      for (auto& [id, each] : runs_) {
        if (each.result == Result::running && each.ends_at <= now_) finish(each);
      }
      while (follow_a_plan()) {
      }
      now_ = next_hotfix;
      for (const auto& [id, each] : runs_) {
        if (each.result == Result::running) now_ = std::min(now_, each.ends_at);
      }
      if (now_ == never) throw std::logic_error("the queue has stalled");
    }
  }

 private:
  struct Pull {
    int id = 0;
    bool bad = false;
    double joined_at = 0;
  };

  struct Run {
    std::vector<int> ids;  // of its PRs that are still in the queue
    bool bad = false;
    bool flaked = false;
    bool repeated = false;
    double ends_at = 0;
    Result result = Result::running;
  };

  Pull& at(int position) { return pulls_.at(static_cast<std::size_t>(position - 1)); }
  int position_of(int id) { return static_cast<int>(std::ranges::find(pulls_, id, &Pull::id) - pulls_.begin()) + 1; }

  std::vector<int> ids_in(int last) {
    auto ids = queue::members_of(line_, last);
    for (auto& each : ids) each = at(each).id;
    return ids;
  }

  void join(Priority priority) {
    auto entry = random_entry(workload_, pulls_random_);
    entry.priority = priority;
    const auto place =
        std::ranges::count_if(line_.entries, [&](const auto& each) { return each.priority >= priority; });
    line_.entries.insert(line_.entries.begin() + place, std::move(entry));
    pulls_.insert(pulls_.begin() + place, {++joined_, uniform(pulls_random_) < workload_.bad_share, now_});
    if (priority == Priority::high) drop_outdated_runs();
  }

  void leave(int id, bool blamed) {
    const int position = position_of(id);
    const auto entry = line_.entries.begin() + position - 1;
    if (!blamed) {
      if (at(position).bad) throw std::logic_error("a bad PR has landed");
      ++totals_.landed;
      if (entry->priority == Priority::high) totals_.hotfix_waits.push_back(now_ - at(position).joined_at);
      for (auto& [last, each] : runs_) std::erase(each.ids, id);
    }
    line_.failure_rate = queue::next_failure_rate(line_.failure_rate, blamed);
    line_.entries.erase(entry);
    pulls_.erase(pulls_.begin() + position - 1);
    runs_.erase(id);
  }

  void drop_outdated_runs() {
    std::erase_if(runs_, [&](const auto& each) { return each.second.ids != ids_in(position_of(each.first)); });
  }

  /// A flake is run again only once the rest of its run has passed, so it does not show early.
  void begin(Run& begun) {
    const double length = workload_.varied_ci ? 0.5 + uniform(ci_random_) : 1;
    begun.flaked = uniform(ci_random_) < workload_.flaky_share;
    begun.ends_at = now_ + length * (begun.bad && workload_.varied_ci ? uniform(ci_random_) : 1);
  }

  void finish(Run& ended) {
    if (ended.flaked && !ended.bad && !std::exchange(ended.repeated, true)) return begin(ended);
    ended.result = ended.bad || ended.flaked ? Result::failed : Result::passed;
  }

  void start(int last) {
    auto& started = runs_[at(last).id] = {.ids = ids_in(last)};
    started.bad = std::ranges::any_of(started.ids, [&](int id) { return at(position_of(id)).bad; });
    begin(started);
    if (std::ranges::count_if(runs_, [](const auto& each) { return each.second.result == Result::running; }) >
        settings_.parallel) {
      throw std::logic_error("the planner took more than its slots");
    }
  }

  /// True if a new plan is due.
  bool follow_a_plan() {
    while (std::cmp_less(pulls_.size(), workload_.waiting)) join(Priority::normal);
    line_.candidates.clear();
    for (const auto& [id, each] : runs_) line_.candidates.push_back({position_of(id), each.result});
    std::ranges::sort(line_.candidates, {}, &queue::Candidate::last);
    const auto plan = queue::plan(line_, settings_);
    if (!plan.land.empty()) {
      for (const int id : ids_in(plan.land.front())) leave(id, false);
    } else if (!plan.blame.empty()) {
      leave(at(plan.blame.front()).id, true);
      drop_outdated_runs();
    } else {
      for (const int last : plan.drop) runs_.erase(at(last).id);
      for (const int last : plan.start) start(last);
    }
    return plan != queue::Plan{};
  }

  const Workload& workload_;
  const QueueSettings& settings_;
  std::mt19937_64 pulls_random_;
  std::mt19937_64 ci_random_;
  Totals& totals_;
  queue::Line line_;
  std::vector<Pull> pulls_;  // in step with the line's entries
  std::map<int, Run> runs_;  // by the id of the last PR
  int joined_ = 0;
  double now_ = 0;
};

}  // namespace

double uniform(std::mt19937_64& random) { return std::ldexp(static_cast<double>(random() >> 11U), -53); }

queue::LineEntry random_entry(const Workload& workload, std::mt19937_64& random) {
  queue::LineEntry entry{.lanes = {static_cast<int>(uniform(random) * workload.lanes)}};
  if (uniform(random) < workload.share_in_every_lane) {
    entry.lanes.resize(static_cast<std::size_t>(workload.lanes));
    std::iota(entry.lanes.begin(), entry.lanes.end(), 0);
  }
  return entry;
}

Figures simulate(const Workload& workload, const QueueSettings& settings, std::uint64_t first_seed) {
  Totals totals;
  for (unsigned i = 0; i < seed_count; ++i) Simulation(workload, settings, first_seed + i, totals).run();
  auto& waits = totals.hotfix_waits;
  std::ranges::sort(waits);
  return {totals.landed / (seed_count * units_simulated), waits.empty() ? 0 : waits[waits.size() / 2]};
}

}  // namespace mergebot::bench
