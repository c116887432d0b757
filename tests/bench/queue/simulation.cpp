#include "simulation.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <stdexcept>

namespace mergebot::bench {
namespace {

constexpr int seed_count = 5;
constexpr double hours_of_arrivals = simulated_days * 24.0;
constexpr double hours_of_a_run = 1;

/// The standard fixes its generators but not its distributions, so these figures are the same everywhere.
double uniform(std::mt19937_64& random) { return std::ldexp(static_cast<double>(random() >> 11U), -53); }

struct Arrival {
  double time = 0;
  bool bad = false;
  std::uint64_t flakes = 0;  // bit N: whether the Nth run that ends in this PR fails by itself
};

std::vector<Arrival> arrivals_for(const Workload& workload, int seed) {
  std::mt19937_64 random(static_cast<std::uint64_t>(seed));
  std::vector<Arrival> arrivals;
  const auto gap = [&] { return -std::log(1 - uniform(random)) * 24 / workload.pulls_a_day; };
  double time = gap();
  while (time < hours_of_arrivals) {
    Arrival arrival{time, uniform(random) < workload.bad_share};
    for (unsigned run = 0; run < 64; ++run) {
      if (uniform(random) < workload.flaky_share) arrival.flakes |= std::uint64_t{1} << run;
    }
    arrivals.push_back(arrival);
    time += gap();
  }
  return arrivals;
}

struct Totals {
  std::vector<double> waits;
  int landed_in_time = 0;
  int pulls = 0;
  int runs = 0;
};

/// PRs leave only at the front, so the line is the arrivals from `first_` up to `arrived_`.
class Simulation {
 public:
  Simulation(std::vector<Arrival> arrivals, const QueueSettings& settings, const Strategy& strategy, Totals& totals)
      : arrivals_(std::move(arrivals)), settings_(settings), strategy_(strategy), totals_(totals) {}

  void run() {
    totals_.pulls += size();
    while (first_ < size()) {
      now_ = next_event();
      while (arrived_ < size() && at(arrived_).time <= now_) ++arrived_;
      for (auto& each : runs_) {
        if (each.result == queue::Result::running && each.ends_at <= now_) finish(each);
      }
      while (follow(strategy_(line(), settings_))) {
      }
    }
  }

 private:
  struct Run {
    int end = 0;
    double ends_at = 0;
    queue::Result result = queue::Result::running;
    bool repeated = false;
  };

  [[nodiscard]] int size() const { return static_cast<int>(arrivals_.size()); }
  Arrival& at(int index) { return arrivals_.at(static_cast<std::size_t>(index)); }

  double next_event() {
    double next = arrived_ < size() ? at(arrived_).time : std::numeric_limits<double>::infinity();
    for (const auto& each : runs_) {
      if (each.result == queue::Result::running) next = std::min(next, each.ends_at);
    }
    if (std::isinf(next)) throw std::logic_error("the queue has stalled");
    return next;
  }

  void finish(Run& ended) {
    const bool bad = std::any_of(arrivals_.begin() + first_, arrivals_.begin() + ended.end,
                                 [](const Arrival& arrival) { return arrival.bad; });
    const bool flaked = (at(ended.end - 1).flakes & 1U) != 0;
    at(ended.end - 1).flakes >>= 1U;
    if (flaked && !bad && !ended.repeated) {
      ended = {.end = ended.end, .ends_at = now_ + hours_of_a_run, .repeated = true};
      ++totals_.runs;
    } else {
      ended.result = bad || flaked ? queue::Result::failed : queue::Result::passed;
    }
  }

  [[nodiscard]] queue::Line line() const {
    // No strategy looks further, and an overloaded queue grows to thousands.
    const int in_sight = (runs_.empty() ? 0 : runs_.back().end - first_) + settings_.parallel * settings_.batch_size;
    queue::Line seen{.entries = std::vector(static_cast<std::size_t>(std::min(arrived_ - first_, in_sight)), 1),
                     .failure_rate = failure_rate_};
    for (const auto& each : runs_) seen.candidates.push_back({each.end - first_, each.result});
    return seen;
  }

  /// True if the line has changed, so that a new plan is due.
  bool follow(const queue::Plan& plan) {
    if (plan.land != 0) {
      land(plan.land);
      return true;
    }
    if (plan.blame != 0) {
      failure_rate_ = queue::next_failure_rate(failure_rate_, true);
      ++first_;
      runs_.clear();
      return true;
    }
    for (const int length : plan.drop)
      std::erase_if(runs_, [&](const Run& each) { return each.end == first_ + length; });
    for (const int length : plan.start) runs_.push_back({first_ + length, now_ + hours_of_a_run});
    totals_.runs += static_cast<int>(plan.start.size());
    std::ranges::sort(runs_, {}, &Run::end);
    if (std::ranges::count(runs_, queue::Result::running, &Run::result) > settings_.parallel) {
      throw std::logic_error("a strategy took more than its slots");
    }
    return false;
  }

  void land(int length) {
    for (const int end = first_ + length; first_ < end; ++first_) {
      totals_.waits.push_back(now_ - at(first_).time);
      if (now_ <= hours_of_arrivals) ++totals_.landed_in_time;
      failure_rate_ = queue::next_failure_rate(failure_rate_, false);
    }
    std::erase_if(runs_, [&](const Run& each) { return each.end <= first_; });
  }

  std::vector<Arrival> arrivals_;
  const QueueSettings& settings_;
  const Strategy& strategy_;
  Totals& totals_;
  std::vector<Run> runs_;
  int first_ = 0;
  int arrived_ = 0;
  double now_ = 0;
  double failure_rate_ = queue::first_failure_rate;
};

}  // namespace

Figures simulate(const Workload& workload, const QueueSettings& settings, const Strategy& strategy) {
  Totals totals;
  for (int seed = 1; seed <= seed_count; ++seed) {
    Simulation(arrivals_for(workload, seed), settings, strategy, totals).run();
  }
  std::ranges::sort(totals.waits);
  const auto percentile = [&](std::size_t percent) { return totals.waits.at(totals.waits.size() * percent / 100); };
  return {static_cast<double>(totals.landed_in_time) / (seed_count * simulated_days), percentile(50), percentile(95),
          static_cast<double>(totals.runs) / totals.pulls};
}

}  // namespace mergebot::bench
