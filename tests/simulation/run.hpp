#pragma once

#include <cstdint>
#include <string>

#include "simulation/journal.hpp"
#include "store/store.hpp"

namespace mergebot::simulation {

struct RunReport {
  std::string failure;  // empty if every promise was kept
  Totals totals;
  std::string timeline;
};

/// Empties `store` and plays one seed on it. The result depends on nothing but the seed.
[[nodiscard]] RunReport play_seed(store::Store& store, std::uint64_t seed, bool with_timeline);

}  // namespace mergebot::simulation
