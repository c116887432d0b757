#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/checks/checks.hpp"
#include "core/checks/workflow_file.hpp"

/// How a name that an admin wrote, in a rule or a setting, refers to checks.
namespace mergebot {

/// Whether `check_name` contains `name`. Every check that a required name selects must pass.
[[nodiscard]] bool selects_check(std::string_view name, std::string_view check_name);
[[nodiscard]] bool any_selects(const Strings& names, std::string_view check_name);

/// Whether `name` is whole " / "-separated parts of `check_name`, a closing "(matrix)" aside.
[[nodiscard]] bool names_check(std::string_view name, std::string_view check_name);

/// The setting `ci.sources`: a name to "app:SLUG" or a workflow file.
using CheckSources = std::map<std::string, std::string>;

/// "app:SLUG", a workflow file, or "@login" for a status that an account set.
[[nodiscard]] std::string source_of(const Check& check);

/// What a PR's base says about its checks.
struct BaseChecks {
  std::vector<RequiredCheck> required;             // by its protection
  std::vector<Check> reported;                     // on its recent commits
  std::shared_ptr<const WorkflowFiles> workflows;  // may be null
};

struct CheckSelection {
  std::vector<const Check*> checks;  // with the unfinished runs that may still add to them
  bool missing = true;               // no check from the right source has the name as whole parts
  bool ran = false;                  // one that has was not skipped
  Strings sources;                   // the right ones; empty if any will do
};

/// The results point into `checks`. A name's source is the one in `sources`, or else those that report it on the base.
[[nodiscard]] CheckSelection select_checks(const std::string& name, const std::vector<Check>& checks,
                                           const CheckSources& sources, const BaseChecks& base = {});
[[nodiscard]] CheckSelection select_checks(const RequiredCheck& required, const std::vector<Check>& checks,
                                           const CheckSources& sources, const BaseChecks& base);

/// Whether a commit is green: `failure` if any check that `names` select has failed; else `pending` if one is
/// unfinished or a name is missing; else `skipped`, which is no evidence, if nothing of a name ran or a failure kept a
/// job from running; else `success`. Failure classes play no part.
[[nodiscard]] Outcome required_outcome(const Strings& names, const std::vector<Check>& checks,
                                       const CheckSources& sources, const BaseChecks& base = {});

}  // namespace mergebot
