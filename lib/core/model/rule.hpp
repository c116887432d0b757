#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"

namespace mergebot {

struct Rule {
  std::string name;
  Strings patterns;
  Strings approved_by;
  Strings mandatory_checks;
  bool ignore_flaky_failures = true;
  int min_approvals = 1;  // 0 only with `authors`
  Strings authors;        // logins and teams, without "@"; none means that the rule serves anybody's PR

  bool operator==(const Rule&) const = default;
};

using Rules = std::vector<Rule>;

/// Serves a repository that has no rules of its own.
[[nodiscard]] inline Rules built_in_rules() {
  return {Rule{.name = "Default", .patterns = {"*"}, .approved_by = {"role:write"}}};
}

}  // namespace mergebot
