#include "core/queue/pace.hpp"

#include <algorithm>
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

}  // namespace

Pace pace_for(double failure_rate, int slots, int batch_size) {
  const double rate = std::clamp(failure_rate, lowest_failure_rate, highest_failure_rate);
  Pace best{.per_round = 0};
  for (int batch = 1; batch <= batch_size; ++batch) {
    const double splitting = rounds_to_split(batch, slots);
    const double to_beat = best.batch == 1 ? best.per_round * worth_batching : best.per_round;
    const double rest_of_batch_good = std::pow(1 - rate, batch - 1);
    double singles_good = 1;
    double all_good = std::pow(1 - rate, slots * batch);
    for (int singles = 0; singles < slots; ++singles) {
      // One round settles the entries up to the first bad one, and costs more rounds if that one is in a batch.
      const double per_round = (1 - all_good) / rate / (1 + (singles_good - all_good) * splitting);
      if (per_round > std::max(to_beat, best.per_round)) best = {batch, singles + (slots - singles) * batch, per_round};
      singles_good *= 1 - rate;
      all_good /= rest_of_batch_good;
    }
  }
  return best;
}

int next_batch(int entries, int free_slots, const Pace& pace) { return first_part(entries, free_slots, 1, pace.batch); }

int next_part(int suspects, int free_slots, int slots) {
  const int parts = free_slots + 1;
  const int largest = power_reaching((suspects + free_slots) / parts, slots + 1);
  return first_part(suspects, parts, std::max(1, std::min(largest / (slots + 1), suspects / parts)), largest);
}

double next_failure_rate(double rate, bool blamed) { return rate + ((blamed ? 1 : 0) - rate) / entries_remembered; }

}  // namespace mergebot::queue
