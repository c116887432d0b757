#include "core/queue/planner.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace mergebot::queue {
namespace {

/// The failure rate is an average over about this many entries.
constexpr double entries_remembered = 250;
/// A failed batch holds up everybody behind it, so batches must promise this much more than single entries.
constexpr double worth_batching = 1.03;
constexpr double lowest_failure_rate = 0.001;
constexpr double highest_failure_rate = 0.9;

/// The smallest power of `base` that is at least `wanted`.
int power_reaching(int wanted, int base) {
  int power = 1;
  while (power < wanted) power *= base;
  return power;
}

/// The average number of rounds that it takes to find the culprit in a failed batch.
double rounds_to_split(int batch, int slots) {
  int rounds = 0;
  int told_apart = 1;
  for (; told_apart < batch; told_apart *= slots + 1) ++rounds;
  const int found_a_round_early = (told_apart - batch) / slots;
  return rounds - static_cast<double>(found_a_round_early) / batch;
}

/// The first of `parts` parts: as small as the later ones allow. A small part needs no splitting when it fails, and
/// the front is where results count, since a failure voids all behind it.
int first_part(int entries, int parts, int smallest, int largest) {
  return std::clamp(entries - (parts - 1) * largest, smallest, largest);
}

std::vector<int> split_batch(int from, int failed, int free_slots, int slots) {
  std::vector<int> lengths;
  const int largest = power_reaching((failed - from + free_slots) / (free_slots + 1), slots + 1);
  const int smallest = std::max(1, std::min(largest / (slots + 1), (failed - from) / (free_slots + 1)));
  for (; free_slots > 0; --free_slots) {
    from += first_part(failed - from, free_slots + 1, smallest, largest);
    if (from >= failed) break;
    lengths.push_back(from);
  }
  return lengths;
}

/// A stack that is larger than a batch goes alone.
int batch_end(const std::vector<int>& entries, int from, int wanted, int most_pulls) {
  const auto pulls_in = [&](int index) { return entries.at(static_cast<std::size_t>(index)); };
  int end = from + 1;
  for (int pulls = pulls_in(from); end < from + wanted && pulls + pulls_in(end) <= most_pulls; ++end) {
    pulls += pulls_in(end);
  }
  return end;
}

std::vector<int> extend_line(const Line& line, int good, int from, int free_slots, const QueueSettings& settings) {
  std::vector<int> lengths;
  const int size = static_cast<int>(line.entries.size());
  if (from == size) return lengths;
  const auto pace = pace_for(line.failure_rate, settings);
  const int goal = std::min(size, good + pace.reach);
  for (; free_slots > 0 && from < size; --free_slots) {
    from = batch_end(line.entries, from, first_part(goal - from, free_slots, 1, pace.batch), settings.batch_size);
    lengths.push_back(from);
  }
  return lengths;
}

}  // namespace

std::string_view name_of(Result result) {
  constexpr std::array<std::string_view, 3> names{"running", "passed", "failed"};
  return names.at(static_cast<std::size_t>(result));
}

Plan plan(const Line& line, const QueueSettings& settings) {
  Plan next;
  for (const auto& candidate : line.candidates) {
    if (candidate.result == Result::passed) next.land = candidate.length;
  }
  int first_failed = 0;
  int last_alive = next.land;
  int free_slots = settings.parallel;
  for (const auto& [length, result] : line.candidates) {
    if (first_failed != 0) {
      next.drop.push_back(length);
    } else if (result == Result::running) {
      --free_slots;
      last_alive = std::max(last_alive, length);
    } else if (length > next.land) {
      first_failed = length;
    }
  }
  if (first_failed == next.land + 1) {
    next.blame = first_failed;
  } else if (free_slots > 0) {
    next.start = first_failed != 0 ? split_batch(last_alive, first_failed, free_slots, settings.parallel)
                                   : extend_line(line, next.land, last_alive, free_slots, settings);
  }
  return next;
}

Pace pace_for(double failure_rate, const QueueSettings& settings) {
  const double rate = std::clamp(failure_rate, lowest_failure_rate, highest_failure_rate);
  Pace best{.per_round = 0};
  for (int batch = 1; batch <= settings.batch_size; ++batch) {
    const double splitting = rounds_to_split(batch, settings.parallel);
    const double to_beat = best.batch == 1 ? best.per_round * worth_batching : best.per_round;
    const double rest_of_batch_good = std::pow(1 - rate, batch - 1);
    double singles_good = 1;
    double all_good = std::pow(1 - rate, settings.parallel * batch);
    for (int singles = 0; singles < settings.parallel; ++singles) {
      // One round settles the entries up to the first bad one, and costs more rounds if that one is in a batch.
      const double per_round = (1 - all_good) / rate / (1 + (singles_good - all_good) * splitting);
      if (per_round > std::max(to_beat, best.per_round)) {
        best = {batch, singles + (settings.parallel - singles) * batch, per_round};
      }
      singles_good *= 1 - rate;
      all_good /= rest_of_batch_good;
    }
  }
  return best;
}

double next_failure_rate(double rate, bool blamed) { return rate + ((blamed ? 1 : 0) - rate) / entries_remembered; }

}  // namespace mergebot::queue
