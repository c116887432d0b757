#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/checks/checks.hpp"

/// How a name that an admin wrote, in a rule or a setting, refers to checks.
namespace mergebot {

/// "pull / test" for "pull / test (cpu, 1, 2)".
[[nodiscard]] std::string_view without_matrix(std::string_view check_name);

/// Whether `check_name` contains `name`. Every check that a required name selects must pass.
[[nodiscard]] bool selects_check(std::string_view name, std::string_view check_name);

/// Whether `name` is whole " / "-separated parts of `check_name`, a closing "(matrix)" aside.
[[nodiscard]] bool names_check(std::string_view name, std::string_view check_name);

/// The setting `ci.sources`: a name to "app:SLUG" or a workflow file.
using CheckSources = std::map<std::string, std::string>;

struct CheckSelection {
  std::vector<const Check*> checks;  // with the unfinished runs that may still add to them
  bool missing = true;               // no check from the right source has the name as whole parts
};

/// The result points into `checks`.
[[nodiscard]] CheckSelection select_checks(const std::string& name, const std::vector<Check>& checks,
                                           const CheckSources& sources);

/// `failure` if any check that `names` select has failed; else `pending` if one is unfinished or a name is missing;
/// else `success`. Failure classes play no part.
[[nodiscard]] Outcome required_outcome(const Strings& names, const std::vector<Check>& checks,
                                       const CheckSources& sources);

}  // namespace mergebot
