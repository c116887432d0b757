#include "simulation/house_rules.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace mergebot::simulation {
namespace {

std::string date_and_minute(Instant time) { return replace_all(format_time(time).substr(0, 16), "T", " "); }

}  // namespace

HouseRules HouseRules::at_random(Random& random, Instant now) {
  HouseRules house;
  house.merges_by_label = random.percent(20);
  house.per_path = random.percent(20);
  house.has_outages = random.percent(12);
  house.has_lanes = random.percent(50);
  if (random.percent(8)) {
    house.frozen_from = std::chrono::floor<std::chrono::minutes>(now) + std::chrono::minutes(random.below(2));
    house.frozen_to = house.frozen_from + std::chrono::minutes(1);
  }
  return house;
}

std::string HouseRules::rules() const {
  const auto rule = [](std::string_view name, std::string_view patterns, std::string_view approver) {
    return fmt::format("{{name: {}, patterns: [{}], approved_by: ['{}'], mandatory_checks_name: [pull]}}", name,
                       patterns, approver);
  };
  if (!per_path) return fmt::format("[{}]", rule("All", "'*'", "role:write"));
  return fmt::format("[{}, {}]", rule("Work", "'pull-*'", "role:write"),
                     rule("Shared", shared_file, owner_of_shared_file));
}

std::string HouseRules::merge_settings() const {
  std::string keys = "ready_timeout: 5m, ";
  if (merges_by_label) keys += fmt::format("auto: [{{label: {}}}], ", auto_label);
  if (per_path) keys += "coverage: per_path, ";
  if (frozen_from != frozen_to) {
    keys += fmt::format("freezes: [{{from: '{}', to: '{}', zone: UTC}}], ", date_and_minute(frozen_from),
                        date_and_minute(frozen_to));
  }
  return keys;
}

}  // namespace mergebot::simulation
