#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <string>

#include "simulation.hpp"

/// Compares the queue's planner with three well-known designs. docs/queue.md explains the method.
namespace mergebot::bench {
namespace {

using queue::Line;
using queue::Plan;

/// A baseline lands, blames and drops as the planner does. It differs only in what it starts.
Plan without_starts(const Line& line) { return queue::plan(line, {.parallel = 0}); }

int first_failure(const Line& line) {
  const auto failed = std::ranges::find(line.candidates, queue::Result::failed, &queue::Candidate::result);
  return failed == line.candidates.end() ? 0 : failed->length;
}

/// One candidate a PR, each on top of the one before, in every slot.
Plan speculative_window(const Line& line, const QueueSettings& settings) {
  auto plan = without_starts(line);
  if (first_failure(line) != 0) return plan;
  const int end = std::min(settings.parallel, static_cast<int>(line.entries.size()));
  for (int length = static_cast<int>(line.candidates.size()) + 1; length <= end; ++length) plan.start.push_back(length);
  return plan;
}

Plan serial(const Line& line, const QueueSettings& /*settings*/) { return speculative_window(line, {.parallel = 1}); }

/// One batch at a time. A failed one is cut into equal parts, with a cut for every slot.
Plan batch_and_bisect(const Line& line, const QueueSettings& settings) {
  auto plan = without_starts(line);
  if (line.entries.empty()) return plan;
  if (line.candidates.empty()) {
    plan.start = {std::min(settings.batch_size, static_cast<int>(line.entries.size()))};
  } else if (const int failed = first_failure(line); failed == line.candidates.front().length) {
    const int parts = std::min(failed, settings.parallel + 1);
    for (int part = 1; part < parts; ++part) plan.start.push_back(failed * part / parts);
  }
  return plan;
}

/// With hindsight: whichever batch size gives the shortest p95 wait, even one that the planner is not allowed.
Figures best_batch_and_bisect(const Workload& workload, QueueSettings settings) {
  std::vector<Figures> tried;
  for (const int size : {4, 8, 16, 32}) {
    settings.batch_size = size;
    tried.push_back(simulate(workload, settings, batch_and_bisect));
  }
  return std::ranges::min(tried, {}, &Figures::p95_wait);
}

std::string table_cell(const Figures& figures) {
  const auto hours = [](double wait) { return fmt::format("{:.{}f}", wait, wait < 100 ? 1 : 0); };
  return fmt::format("{:.0f} · {} · {} · {:.2f}", figures.landed_a_day, hours(figures.median_wait),
                     hours(figures.p95_wait), figures.runs_a_pull);
}

void compare(const QueueSettings& settings) {
  fmt::print("\n`parallel: {}`, `batch_size: {}`\n\n", settings.parallel, settings.batch_size);
  fmt::print("| PRs a day | Bad | mergebot | Serial | Batch and bisect | Speculative window |\n");
  fmt::print("| --- | --- | --- | --- | --- | --- |\n");
  std::string losses;
  double speed_up = 0;
  for (const int pulls : {70, 200, 700}) {
    for (const int percent : {1, 5, 15}) {
      const Workload workload{static_cast<double>(pulls), percent / 100.0};
      const auto own = simulate(workload, settings, queue::plan);
      const auto one_by_one = simulate(workload, settings, serial);
      const auto batched = best_batch_and_bisect(workload, settings);
      const auto window = simulate(workload, settings, speculative_window);
      fmt::print("| {} | {}% | {} | {} | {} | {} |\n", pulls, percent, table_cell(own), table_cell(one_by_one),
                 table_cell(batched), table_cell(window));
      const double best = std::min({one_by_one.p95_wait, batched.p95_wait, window.p95_wait});
      if (own.p95_wait > best) {
        losses += fmt::format(" {} a day at {}% ({:.2f} h against {:.2f});", pulls, percent, own.p95_wait, best);
      }
      if (percent == 5) speed_up = std::max(speed_up, own.landed_a_day / one_by_one.landed_a_day);
    }
  }
  fmt::print("\nThroughput at 5% bad: {:.1f} times the serial queue's.\n", speed_up);
  fmt::print("Cells in which a baseline has a shorter p95 wait:{}\n", losses.empty() ? " none." : losses);
}

}  // namespace
}  // namespace mergebot::bench

int main() {
  try {
    fmt::print("Each cell: PRs landed a day · median wait · p95 wait (hours) · CI runs a PR\n");
    mergebot::bench::compare({});
    mergebot::bench::compare({.parallel = 8});
    mergebot::bench::compare({.batch_size = 16, .parallel = 16});
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
