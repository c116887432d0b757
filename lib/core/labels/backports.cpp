#include "core/labels/backports.hpp"

#include "base/wildcard.hpp"

namespace mergebot {

std::map<std::string, std::string> backports_of(const Strings& labels,
                                                const std::map<std::string, std::string>& patterns) {
  std::map<std::string, std::string> branches;
  for (const auto& label : labels) {
    for (const auto& [pattern, branch] : patterns) {
      const auto star = pattern.find('*');
      if (star == std::string::npos) {
        if (equals_ignoring_case(pattern, label)) branches[label] = branch;
      } else if (matches_any_ignoring_case({pattern}, label)) {
        branches.try_emplace(label, replace_all(branch, "*", label.substr(star, label.size() + 1 - pattern.size())));
      }
    }
  }
  return branches;
}

}  // namespace mergebot
