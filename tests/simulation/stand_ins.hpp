#pragma once

#include <memory>
#include <set>

#include "simulation/oracle.hpp"
#include "simulation/wire.hpp"

/// The hub as the engine sees it: through the wire, and watched by the oracle.
namespace mergebot::simulation {

struct Surroundings {
  Hub& hub;
  Wire& wire;
  Oracle& oracle;
  Journal& journal;
};

[[nodiscard]] std::unique_ptr<forge::Forge> make_forge(const Surroundings& around);
/// `on_disk` holds the commits that the mirror has, and outlives a crash.
[[nodiscard]] std::unique_ptr<git::Mirrors> make_mirrors(const Surroundings& around, std::set<Sha>& on_disk);

}  // namespace mergebot::simulation
