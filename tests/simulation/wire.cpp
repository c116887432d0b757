#include "simulation/wire.hpp"

#include <utility>

#include "base/errors.hpp"

namespace mergebot::simulation {
namespace {

constexpr int most_calls_a_run = 100'000;
constexpr Duration network_delay = std::chrono::milliseconds(20);

}  // namespace

void Wire::disturb(const Call& made, std::string_view when) {
  // Reads far outnumber writes, and most can go wrong around a write.
  const int weight = made.writes ? 12 : 1;
  if (random_.per_mille(mix.races * weight * 6)) {
    journal_.count("faults: races");
    journal_.note("{} {}:", when, made.name);
    meanwhile(made.channel != Channel::locked_api);
  }
  if (!crashed && random_.per_mille(mix.crashes * weight)) {
    journal_.note("crash {} {}", when, made.name);
    crashed = true;
  }
  if (crashed) throw Crash{};
  if (made.channel != Channel::local && random_.per_mille(mix.errors * weight * 2)) {
    journal_.count("faults: server errors");
    journal_.note("502 {} {}", when, made.name);
    throw TransientError("502");
  }
}

void Wire::before(const Call& made) {
  if (++calls_ > most_calls_a_run) {
    journal_.fail("the bot calls without end");
    crashed = true;
  }
  if (crashed) throw Crash{};
  if (made.channel != Channel::local) clock_.sleep_for(network_delay);
  release_due_writes();
  disturb(made, "before");
  if (made.channel == Channel::local || made.channel == Channel::git) return;
  if (random_.per_mille(mix.rate_limits) && random_.percent(50)) {
    journal_.count("faults: rate limits");
    limited_until_ = clock_.now() + std::chrono::seconds(random_.between(2, 90));
  }
  if (clock_.now() < limited_until_) throw TransientError("rate limit", limited_until_);
}

void Wire::after(const Call& made) { disturb(made, "after"); }

void Wire::maybe_hold_back(std::function<void()> effect) {
  if (!random_.percent(mix.late_writes * 10)) return;
  journal_.count("faults: late writes");
  journal_.note("the write times out, but is still on its way");
  const Duration delay(random_.between(1, random_.one_of({500, 5'000, 90'000})));
  held_.emplace_back(clock_.now() + delay, std::move(effect));
  throw TransientError("timed out");
}

void Wire::release_due_writes() {
  for (auto& write : std::exchange(held_, {})) {
    if (write.first > clock_.now()) {
      held_.push_back(std::move(write));
    } else {
      journal_.note("a late write arrives");
      write.second();
    }
  }
}

}  // namespace mergebot::simulation
