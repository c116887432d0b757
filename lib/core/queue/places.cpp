#include "core/queue/places.hpp"

#include <algorithm>
#include <optional>

namespace mergebot::queue {
namespace {

constexpr Duration least_slip_told = std::chrono::minutes(15);

/// What a lane has to get through before an entry that is in no candidate.
struct Backlog {
  std::optional<Instant> next_start;
  int entries = 0;
};

/// The lanes that have work share the slots.
double entries_a_round(const Line& line, const QueueSettings& settings) {
  std::vector<int> entries_in(static_cast<std::size_t>(line.lanes));
  int busy = 0;
  for (const auto& entry : line.entries) {
    int ahead = 0;
    for (const int lane : entry.lanes) ahead += entries_in[static_cast<std::size_t>(lane)]++;
    busy += ahead == 0 ? 1 : 0;
  }
  busy = std::max(busy, 1);
  return pace_for(line.failure_rate, std::max(1, settings.parallel / busy), settings.batch_size).per_round *
         std::min(1.0, static_cast<double>(settings.parallel) / busy);
}

/// When each entry should land, if the candidates that are running pass and later ones fail at the usual rate.
std::vector<Instant> expected_landings(const Lineup& lineup, const QueueSettings& settings, Instant now) {
  const auto run_time = lineup.queue.run_time;
  std::vector<Instant> times(lineup.entries.size(), Instant::max());
  std::vector<Backlog> backlogs(static_cast<std::size_t>(lineup.line.lanes));
  for (const auto& [trial, members, steps] : lineup.candidates) {
    const bool failed = trial.result == Result::failed;
    const auto ends = trial.result == Result::passed ? now : std::max(now, trial.started_at + run_time);
    for (const int member : members) {
      const auto index = static_cast<std::size_t>(member - 1);
      if (!failed) times[index] = std::min(times[index], ends);
      for (const int lane : lineup.line.entries[index].lanes) {
        auto& start = backlogs[static_cast<std::size_t>(lane)].next_start;
        start = failed ? now + run_time : start.value_or(ends);
      }
    }
  }
  const double per_round = entries_a_round(lineup.line, settings);
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (times[i] != Instant::max()) continue;
    Backlog worst;
    for (const int lane : lineup.line.entries[i].lanes) {
      const auto& backlog = backlogs[static_cast<std::size_t>(lane)];
      worst = {std::max(worst.next_start, backlog.next_start), std::max(worst.entries, backlog.entries)};
    }
    times[i] = worst.next_start.value_or(now) + run_time * (1 + static_cast<int>(worst.entries++ / per_round));
    for (const int lane : lineup.line.entries[i].lanes) backlogs[static_cast<std::size_t>(lane)] = worst;
  }
  return times;
}

}  // namespace

std::vector<QueuePlace> places_in(const Lineup& lineup, const Settings& settings, Instant now) {
  const int size = static_cast<int>(lineup.entries.size() + lineup.held.size());
  std::vector<QueuePlace> places;
  places.reserve(static_cast<std::size_t>(size));
  const auto add = [&](std::optional<Instant> expected_at, const std::string& held) {
    places.push_back({static_cast<int>(places.size()) + 1, size, expected_at, held});
  };
  const bool lands = settings.mode == BotMode::active && lineup.queue.stopped.empty();
  for (const auto time : expected_landings(lineup, settings.queue, now)) {
    add(lands ? std::optional<Instant>(std::chrono::ceil<std::chrono::minutes>(time)) : std::nullopt,
        lineup.queue.stopped);
  }
  for (const auto& entry : lineup.held) add(std::nullopt, entry.hold.value().why);
  return places;
}

bool worth_telling(const Entry& entry, const QueuePlace& place, Instant now) {
  const auto& expected = place.expected_at;
  const auto& told = entry.told_expected_at;
  if (!entry.told || expected.has_value() != told.has_value() || place.held != entry.place.held) return true;
  return expected && told && std::chrono::abs(*expected - *told) >= std::max(least_slip_told, (*expected - now) / 4);
}

}  // namespace mergebot::queue
