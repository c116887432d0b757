#include "core/gate/unknown_names.hpp"

#include <algorithm>
#include <set>

#include "base/wildcard.hpp"

namespace mergebot {

Strings unknown_checks(const Policy& policy, const Strings& seen) {
  const auto& settings = policy.settings;
  std::set<std::string> names(settings.trunk.required.begin(), settings.trunk.required.end());
  names.insert(settings.queue.checks.begin(), settings.queue.checks.end());
  for (const auto& [name, lane] : settings.queue.lanes) names.insert(lane.checks.begin(), lane.checks.end());
  for (const auto& rule : policy.rules) names.insert(rule.mandatory_checks.begin(), rule.mandatory_checks.end());
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::any_of(seen, [&](const std::string& check) { return contains(check, name); });
  });
  return {names.begin(), names.end()};
}

Strings unknown_labels(const Settings& settings, const Strings& existing) {
  std::set<std::string> names(settings.labels.blocking.begin(), settings.labels.blocking.end());
  for (const auto& usual : LabelSettings{}.blocking) names.erase(usual);
  for (const auto* groups : {&settings.labels.required, &settings.labels.expected}) {
    for (const auto& group : *groups) names.insert(group.begin(), group.end());
  }
  for (const auto& entry : settings.merge.automatic) {
    if (entry.label) names.insert(*entry.label);
  }
  for (const auto& [label, priority] : settings.queue.priority_labels) names.insert(label);
  for (const auto& [label, branch] : settings.labels.backport) names.insert(label);
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::any_of(existing,
                               [&](const std::string& label) { return matches_any_ignoring_case({name}, label); });
  });
  return {names.begin(), names.end()};
}

}  // namespace mergebot
