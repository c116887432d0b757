#include "core/gate/label_requirements.hpp"

#include "base/wildcard.hpp"

namespace mergebot {

std::vector<Strings> missing_label_groups(const std::vector<Strings>& groups, const Strings& labels) {
  std::vector<Strings> missing;
  for (const auto& group : groups) {
    if (!group.empty() && labels_matching(group, labels).empty()) missing.push_back(group);
  }
  return missing;
}

Strings labels_matching(const Strings& patterns, const Strings& labels) {
  Strings matching;
  for (const auto& label : labels) {
    if (matches_any_ignoring_case(patterns, label)) matching.push_back(label);
  }
  return matching;
}

}  // namespace mergebot
