#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "simulation/journal.hpp"
#include "simulation/random.hpp"

namespace mergebot::simulation {

/// Not a std::exception, so nothing in the engine handles it.
struct Crash {};

enum class Channel {
  local,       // git on the mirror
  git,         // git over the network, or the operator's channel
  api,         // can be rate-limited
  locked_api,  // the same, but the caller may hold a lock that another task would wait for
};

struct Call {
  std::string_view name;
  Channel channel = Channel::api;
  bool writes = false;
};

/// How many times its usual rate each kind of fault has in this run. Leaving some out lets the others go deeper.
struct FaultMix {
  int crashes = 0;
  int errors = 0;
  int late_writes = 0;
  int rate_limits = 0;
  int races = 0;
  int bad_webhooks = 0;
};

/// Every call of the bot passes through here, and may meet a fault before or after it takes effect.
class Wire {
 public:
  Wire(Clock& clock, Random& random, Journal& journal) : clock_(clock), random_(random), journal_(journal) {}

  template <typename Work>
  auto call(const Call& made, Work work) {
    before(made);
    auto answer = work();
    after(made);
    return answer;
  }

  /// Sometimes throws TransientError, and keeps `effect` for later.
  void maybe_hold_back(std::function<void()> effect);
  void release_due_writes();
  [[nodiscard]] bool holds_writes() const { return !held_.empty(); }

  FaultMix mix;
  /// Lets the rest of the world move; with true, the bot's other lanes too.
  std::function<void(bool)> meanwhile;
  /// Until it is cleared, every call throws Crash.
  bool crashed = false;

 private:
  void before(const Call& made);
  void after(const Call& made);
  void disturb(const Call& made, std::string_view when);

  Clock& clock_;
  Random& random_;
  Journal& journal_;
  Instant limited_until_;
  std::vector<std::pair<Instant, std::function<void()>>> held_;
  int calls_ = 0;
};

}  // namespace mergebot::simulation
