#include "engine/features/catch_up/pulses.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "base/errors.hpp"

namespace mergebot::engine {
namespace {

/// Up to this many cost less than a tenth of the allowance when each is asked by itself.
constexpr std::ptrdiff_t repositories_a_batch = 50;
constexpr int rounds_a_pulse = 3;
constexpr Duration longest_life_of_a_pulse = std::chrono::minutes(3);

/// The repositories that are asked about together with `repo`. Empty if its owner has too few.
std::vector<forge::Repository> batch_of(const Repo& repo) {
  std::vector<forge::Repository> all;
  for (auto& each : repo.read([&](store::Db& db) { return store::repos_of(db, repo.remote.owner()); })) {
    if (each.remote.id != 0 && each.remote.installation == repo.remote.installation)
      all.push_back(std::move(each.remote));
  }
  const auto place = std::ranges::find(all, repo.remote.id, &forge::Repository::id) - all.begin();
  if (std::ssize(all) <= repositories_a_batch || place == std::ssize(all)) return {};
  const auto first = place - place % repositories_a_batch;
  return {all.begin() + first, all.begin() + std::min(first + repositories_a_batch, std::ssize(all))};
}

}  // namespace

Pulses::Pulses(forge::Forge& forge, Duration between_rounds)
    : forge_(forge), life_(std::min(rounds_a_pulse * between_rounds, longest_life_of_a_pulse)) {}

std::optional<forge::Pulse> Pulses::of(const Repo& repo) {
  const Turns::Turn turn(owners_, lower(repo.remote.owner()));
  const auto now = repo.now();
  const auto known = taken_.find(repo.remote.id);
  if (known && known->time <= now && now < known->time + life_) return known->pulse;

  const auto batch = batch_of(repo);
  const auto pulses = batch.empty() ? std::vector<forge::Pulse>() : ask(batch);
  const auto pulse_of = [&](std::int64_t id) {
    const auto found = std::ranges::find(pulses, id, [](const forge::Pulse& each) { return each.repository.id; });
    return found == pulses.end() ? std::nullopt : std::optional(*found);
  };
  for (const auto& each : batch) taken_.keep(each.id, std::make_shared<const Taken>(Taken{pulse_of(each.id), now}));
  return pulse_of(repo.remote.id);
}

/// Without an answer each repository is asked by itself, which is dearer but loses nothing.
std::vector<forge::Pulse> Pulses::ask(const std::vector<forge::Repository>& batch) {
  std::string error;
  try {
    return forge_.pulses(batch);
  } catch (const TransientError& fault) {
    if (fault.retry_at()) throw;
    error = fault.what();
  } catch (const forge::Refused& refusal) {
    error = refusal.what();
  }
  spdlog::warn("repositories are caught up one by one: owner={} error={:?}", one_line(batch.front().owner()),
               one_line(error));
  return {};
}

bool shows_rest(const forge::Pulse& pulse, const forge::Repository& known, const Sha& tip, Instant since) {
  const auto& told = pulse.repository;
  return pulse.last_change < since && pulse.tip == tip && told.name == known.name &&
         told.is_private == known.is_private && (tip.empty() || told.default_branch == known.default_branch);
}

}  // namespace mergebot::engine
