#pragma once

#include <optional>

#include "base/cache.hpp"
#include "engine/repo/repo.hpp"
#include "forge/forge.hpp"

namespace mergebot::engine {

/// Spares an owner of many repositories the requests for each: one tells which of fifty are worth a look. Thread-safe.
class Pulses {
 public:
  Pulses(forge::Forge& forge, Duration between_rounds);

  /// Up to three rounds old, and three minutes. Nothing if the owner has few repositories, or the forge cannot tell.
  [[nodiscard]] std::optional<forge::Pulse> of(const Repo& repo);

 private:
  struct Taken {
    std::optional<forge::Pulse> pulse;
    Instant time;
  };

  [[nodiscard]] std::vector<forge::Pulse> ask(const std::vector<forge::Repository>& batch);

  forge::Forge& forge_;
  Duration life_;
  Turns owners_;
  Cache<std::int64_t, Taken> taken_{100'000};  // by the forge's id
};

/// Whether a round of the catch-up that reads from `since` on would find nothing. `tip` is the one last followed.
[[nodiscard]] bool shows_rest(const forge::Pulse& pulse, const forge::Repository& known, const Sha& tip, Instant since);

}  // namespace mergebot::engine
