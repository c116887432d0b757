#include "core/checks/checks.hpp"

#include <array>

namespace mergebot {
namespace {

constexpr std::array<std::string_view, 10> outcome_spellings{
    "pending",   "success",   "neutral",         "skipped",         "failure",
    "cancelled", "timed_out", "action_required", "startup_failure", "stale"};

}  // namespace

std::string_view name_of(Outcome outcome) { return outcome_spellings.at(static_cast<std::size_t>(outcome)); }

std::optional<Outcome> outcome_named(std::string_view name) {
  return enum_named<Outcome>(outcome_spellings, lower(name));
}

std::string_view name_of(FailureClass failure_class) {
  switch (failure_class) {
    case FailureClass::flaky: return "flaky";
    case FailureClass::broken_trunk: return "broken_trunk";
    case FailureClass::quarantined: return "quarantined";
    case FailureClass::unstable: return "unstable";
    case FailureClass::undiagnosed:
    case FailureClass::new_failure: break;
  }
  return "new";
}

std::string_view without_matrix(std::string_view check_name) {
  const bool cut_short = check_name.ends_with("...");  // as GitHub does to long names, closing bracket and all
  if (!cut_short && !check_name.ends_with(')')) return check_name;
  std::size_t opening = 0;
  int depth = 0;
  for (std::size_t i = 0; i < check_name.size(); ++i) {
    if (check_name[i] == '(' && depth++ == 0) opening = i;
    if (check_name[i] == ')' && depth > 0) --depth;
  }
  const bool has_matrix = opening > 0 && check_name[opening - 1] == ' ' && (!cut_short || depth > 0);
  return has_matrix ? check_name.substr(0, opening - 1) : check_name;
}

bool is_passing(Outcome outcome) {
  return outcome == Outcome::success || outcome == Outcome::neutral || outcome == Outcome::skipped;
}

bool passed(const Check& check) { return is_passing(check.outcome); }

bool failed(const Check& check) {
  return !passed(check) && check.outcome != Outcome::pending && !awaits_approval(check);
}

bool awaits_approval(const Check& check) {
  return check.kind == CheckKind::workflow && check.outcome == Outcome::action_required;
}

bool awaits_its_run(const Check& check) {
  return check.kind == CheckKind::job && check.run_id == 0 && check.outcome == Outcome::pending;
}

}  // namespace mergebot
