#pragma once

#include <map>
#include <string>

#include "core/checks/merge_options.hpp"
#include "core/rules/facts.hpp"

namespace mergebot {

/// A made-up PR, to ask what the rules alone would say to a commenter with write access.
struct Simulation {
  Strings files;
  Strings approvers;
  People people;
  std::map<std::string, Outcome> checks;
  bool force = false;
};

struct SimulatedVerdict {
  Readiness verdict = Readiness::blocked;
  std::string rule;  // when ready
  std::string why;   // otherwise "files", "approval", "checks_failed" or "checks_pending"
};

[[nodiscard]] SimulatedVerdict simulate(const Simulation& simulation, const Rules& rules, const Settings& settings);

}  // namespace mergebot
