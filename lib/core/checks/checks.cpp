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
  for (std::size_t i = 0; i < outcome_spellings.size(); ++i) {
    if (equals_ignoring_case(outcome_spellings.at(i), name)) return static_cast<Outcome>(i);
  }
  return std::nullopt;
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
