#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "simulation.hpp"

/// Usage: bench_queue [FIRST_SEED]. docs/queue.md explains the method.
namespace mergebot::bench {
namespace {

/// Tune the planner on seeds below 100, so that these stay unseen.
constexpr std::uint64_t first_reported_seed = 1001;
constexpr int plans_timed = 101;

void print_speed_up(std::string_view work, Workload workload, std::uint64_t seed) {
  fmt::print("| {} |", work);
  for (const bool varied : {true, false}) {
    workload.varied_ci = varied;
    const auto serial = simulate({.varied_ci = varied, .waiting = 1}, {.batch_size = 1, .parallel = 1}, seed);
    fmt::print(" {:.2f} times serial |", simulate(workload, {}, seed).landed_a_run / serial.landed_a_run);
  }
  fmt::print("\n");
}

void print_hotfix_wait(std::string_view work, int lanes, std::uint64_t seed) {
  fmt::print("| {} |", work);
  for (const bool varied : {true, false}) {
    const auto figures = simulate({.lanes = lanes, .varied_ci = varied, .hotfixes = true}, {}, seed);
    fmt::print(" median wait {:.2f} runs |", figures.median_hotfix_wait);
  }
  fmt::print("\n");
}

/// The median, in milliseconds, with every slot free.
double planning_time(double share_in_every_lane, std::uint64_t seed) {
  const Workload workload{.lanes = 50, .share_in_every_lane = share_in_every_lane, .waiting = 1000};
  std::mt19937_64 random(seed);
  std::vector<double> times;
  for (int i = 0; i < plans_timed; ++i) {
    queue::Line line{.lanes = workload.lanes};
    std::generate_n(std::back_inserter(line.entries), workload.waiting, [&] { return random_entry(workload, random); });
    const auto began = std::chrono::steady_clock::now();
    if (queue::plan(line, {}).start.empty()) throw std::logic_error("nothing was planned");
    times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void print_figures(std::uint64_t seed) {
  fmt::print("| Work | CI that varies and fails early | CI of one length |\n| --- | --- | --- |\n");
  print_speed_up("One lane", {}, seed);
  print_speed_up("Four lanes", {.lanes = 4}, seed);
  print_speed_up("Four lanes, and a tenth of PRs in all of them", {.lanes = 4, .share_in_every_lane = 0.1}, seed);
  print_hotfix_wait("A `high` PR joins 100 others in one lane", 1, seed);
  print_hotfix_wait("The same in eight lanes", 8, seed);
  fmt::print("\nPlanning for 1,000 entries in 50 lanes: {:.2f} ms; with a tenth of them in every lane, {:.2f} ms\n",
             planning_time(0, seed), planning_time(0.1, seed));
}

}  // namespace
}  // namespace mergebot::bench

int main(int count, char** arguments) {
  try {
    mergebot::bench::print_figures(count > 1 ? std::stoull(arguments[1]) : mergebot::bench::first_reported_seed);
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
