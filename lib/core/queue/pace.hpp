#pragma once

/// How large batches should be. docs/queue.md has the reasoning.
namespace mergebot::queue {

/// What a queue assumes until it has seen better.
constexpr double first_failure_rate = 0.05;

/// How a long line is best dealt out to its slots.
struct Pace {
  int batch = 1;         // the most entries that one candidate adds
  int reach = 1;         // entries under test at once
  double per_round = 1;  // entries that land or leave, on average, in the time of one CI run
};

[[nodiscard]] Pace pace_for(double failure_rate, int slots, int batch_size);

/// How many of `entries` the first of `free_slots` new candidates should add.
[[nodiscard]] int next_batch(int entries, int free_slots, const Pace& pace);

/// How many of a failed batch's `suspects` the first of `free_slots` new candidates should add.
[[nodiscard]] int next_part(int suspects, int free_slots, int slots);

/// The failure rate once one more entry has landed or been blamed.
[[nodiscard]] double next_failure_rate(double rate, bool blamed);

}  // namespace mergebot::queue
