#include "core/queue/lineup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace mergebot::queue {
namespace {

constexpr Duration least_slip_told = std::chrono::minutes(15);

/// When each entry should land, if the candidates that are running pass and later ones fail at the usual rate.
std::vector<Instant> expected_landings(const Lineup& lineup, const QueueSettings& settings, Instant now) {
  const auto run_time = lineup.queue.run_time;
  std::vector<Instant> times;
  std::optional<Instant> next_start;
  for (const auto& trial : lineup.trials) {
    if (trial.result == Result::failed) {
      next_start = now + run_time;
      break;
    }
    const auto ends = trial.result == Result::passed ? now : std::max(now, trial.started_at + run_time);
    times.resize(static_cast<std::size_t>(trial.length), ends);
    for (auto& time : times) time = std::min(time, ends);
  }
  const auto start = next_start.value_or(times.empty() ? now : times.front());
  const double per_round = pace_for(lineup.queue.failure_rate, settings).per_round;
  for (int behind = 0; times.size() < lineup.entries.size(); ++behind) {
    times.push_back(start + run_time * (1 + static_cast<int>(behind / per_round)));
  }
  return times;
}

}  // namespace

const Trial& Lineup::trial(int length) const {
  const auto found = std::ranges::find(trials, length, &Trial::length);
  if (found == trials.end()) throw std::out_of_range("the queue has no such candidate");
  return *found;
}

std::vector<int> Lineup::pulls_in(int length) const {
  std::vector<int> numbers;
  for (int i = 1; i <= length; ++i) numbers.insert(numbers.end(), entry(i).pulls.begin(), entry(i).pulls.end());
  return numbers;
}

Line Lineup::line() const {
  Line seen{.failure_rate = queue.failure_rate};
  for (const auto& each : entries) seen.entries.push_back(static_cast<int>(each.pulls.size()));
  for (const auto& each : trials) seen.candidates.push_back({each.length, each.result});
  return seen;
}

Lineup line_up(Queue queue, std::vector<Entry> entries, std::vector<Trial> trials) {
  Lineup lineup{.queue = std::move(queue)};
  for (;;) {
    const auto next = std::ranges::find_if(entries, [&](const Entry& entry) {
      return !entry.commits.empty() && entry.parent == lineup.commit_at(lineup.built);
    });
    if (next == entries.end()) break;
    lineup.entries.push_back(std::move(*next));
    entries.erase(next);
    ++lineup.built;
    if (const auto trial = std::ranges::find(trials, lineup.commit_at(lineup.built), &Trial::commit);
        trial != trials.end()) {
      lineup.trials.emplace_back(std::move(*trial)).length = lineup.built;
      trials.erase(trial);
    }
  }
  lineup.stale_trials = std::move(trials);
  const auto fingerprint = lineup.fingerprint();
  for (auto& entry : entries) {
    if (!entry.commits.empty()) lineup.stale_builds.push_back(entry.pull);
    const bool held = !entry.held_at.empty() && entry.held_at == fingerprint;
    (held ? lineup.held : lineup.entries).push_back(std::move(entry));
  }
  return lineup;
}

std::vector<QueuePlace> places_in(const Lineup& lineup, const Settings& settings, Instant now) {
  const int size = static_cast<int>(lineup.entries.size() + lineup.held.size());
  const auto times = expected_landings(lineup, settings.queue, now);
  std::vector<QueuePlace> places;
  const auto add = [&](const Entry& entry) {
    const auto index = places.size();
    auto& place = places.emplace_back(QueuePlace{static_cast<int>(index) + 1, size, std::nullopt, entry.place.held});
    if (index < times.size() && place.held.empty() && settings.mode == BotMode::active) {
      place.expected_at = std::chrono::ceil<std::chrono::minutes>(times[index]);
    }
  };
  std::ranges::for_each(lineup.entries, add);
  std::ranges::for_each(lineup.held, add);
  return places;
}

bool worth_telling(const Entry& entry, Instant now) {
  const auto& expected = entry.place.expected_at;
  const auto& told = entry.told_expected_at;
  if (!entry.told || expected.has_value() != told.has_value()) return true;
  return expected && told && std::chrono::abs(*expected - *told) >= std::max(least_slip_told, (*expected - now) / 4);
}

std::string candidate_branch(const std::string& base, int last_pull, const Sha& commit) {
  return fmt::format("{}{}/pr-{}-{}", branch_prefix, base, last_pull, commit.substr(0, 12));
}

}  // namespace mergebot::queue
